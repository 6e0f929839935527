# More vocabulary, for the cases that compare a script's layout with GNU ld's.

# object NAME SECTION:FLAGS:SIZE[:ALIGNMENT]...: makes NAME.o. Each section has bytes of its own, and a global symbol
# such as `a_text`. Beside the assembler's flags, `b` means that it has no bytes in the file and `n` that it is a note.
object() {
    local name=$1 spec section flags size alignment type symbol byte
    for spec in "${@:2}"; do
        IFS=: read -r section flags size alignment <<< "$spec"
        type=progbits byte=$(($(cksum <<< "$name$spec" | cut -d' ' -f1) % 255 + 1)) symbol=$name${section//[^a-zA-Z0-9]/_}
        [[ $flags != *b* ]] || type=nobits byte=0
        [[ $flags != *n* ]] || type=note byte=0
        [[ $section != .init_array* ]] || type=init_array
        printf '.section %s,"%s",%%%s\n.balign %s\n.globl %s\n%s: .fill %s,1,%s\n' \
            "$section" "${flags//[bn]/}" $type "${alignment:-1}" "$symbol" "$symbol" "$size" $byte
    done | compile "$name.s" -Wa,-W
}

# layout FILE: each section with its size, address, load address and flags, each segment, and each symbol's value.
layout() {
    objdump -hw "$1" | awk '$1 ~ /^[0-9]+$/ && $2 != ".comment" { $1 = $6 = ""; print }' | sort
    segments "$1" | awk '$2 ~ /^0x/ && $1 != "RISCV_ATTRIBUT" { $2 = $3 = $5 = ""; print }'
    nm "$1" | awk 'NF == 3 && $3 !~ /^(_TLS_MODULE_BASE_|__BSS_END__|__S?DATA_BEGIN__|__global_pointer.)$/ { print $3, $1, ($2 ~ /[aA]/ ? "absolute" : "relative"), ($2 ~ /[a-z]/ ? "local" : "") }' | sort
}

# like_gnu_ld ARGUMENT...: links a.out, which must have the layout and the flat image that GNU ld's output has.
like_gnu_ld() {
    mkdir -p foreign
    ld.bfd --no-warn-rwx-segments -z separate-code -e 0 "$@" -o foreign/a.out
    ld -e 0 "$@" -o a.out
    diff <(layout foreign/a.out) <(layout a.out) >&2 || fail "the layout differs from GNU ld's"
    objcopy -O binary foreign/a.out foreign/image
    objcopy -O binary a.out image
    cmp foreign/image image
}

# script_like_gnu_ld ARGUMENT...: the same with the script on standard input, which is saved as script.ld.
script_like_gnu_ld() {
    cat > script.ld
    like_gnu_ld -T script.ld "$@"
}
