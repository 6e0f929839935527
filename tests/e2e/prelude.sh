# The vocabulary of a case. Run as `bash prelude.sh CASE`, in an empty folder.
set -Eeuo pipefail
shopt -s inherit_errexit

case_file=$1
ld_folder=$SLUICE_TEST_FOLDER/bin
harness_folder=$(dirname "${BASH_SOURCE[0]}")
sluice=$SLUICE_TEST_BINARY
: "${compiler:=gcc}" "${kind:=pie}"

# Names the line of the case that failed.
report_failure() {
    local frame
    ((BASH_SUBSHELL == 0)) || return 0
    for frame in "${!BASH_SOURCE[@]}"; do
        if ((frame > 0)) && [[ ${BASH_SOURCE[frame]} == "$case_file" ]]; then
            local line=${BASH_LINENO[frame - 1]}
            echo "$case_file:$line: $(sed -n "${line}p" "$case_file")" >&2
        fi
    done
}
trap report_failure ERR

# Building. `compiler` and `kind` choose the tools and their flags.

case $compiler in
    gcc) c_driver=(gcc -B"$ld_folder") cxx_driver=(g++ -B"$ld_folder") ;;
    clang) c_driver=(clang -Qunused-arguments --ld-path="$ld_folder/ld")
           cxx_driver=(clang++ -Qunused-arguments --ld-path="$ld_folder/ld") ;;
    musl) c_driver=(musl-gcc -B"$ld_folder") cxx_driver=(false) ;;
esac

case $kind in
    static) code_flags=(-fno-pie) link_flags=(-static) ;;
    static-pie) code_flags=(-fPIE) link_flags=(-static-pie) ;;
    no-pie) code_flags=(-fno-pie) link_flags=(-no-pie) ;;
    pie) code_flags=(-fPIE) link_flags=(-pie) ;;
    shared) code_flags=(-fPIC) link_flags=(-shared -o libmain.so) ;;
esac

# The file that holds the case's own code after `link`.
if [[ $kind == shared ]]; then output=libmain.so; else output=a.out; fi

ld() { "$ld_folder/ld" "$@"; }
cc() { "${c_driver[@]}" "$@"; }
cxx() { "${cxx_driver[@]}" "$@"; }
rustc() { command rustc --edition=2021 -Clinker-features=-lld -Clink-arg=-B"$ld_folder" "$@"; }

# compile SOURCE [FLAG...]: saves standard input as SOURCE and makes an object of it.
compile() {
    local source=$1 object=${1%.*}.o
    shift
    cat > "$source"
    case $source in
        *.s) cc -c -Wa,--noexecstack "$@" "$source" -o "$object" ;;
        *.c) cc -c -include "$harness_folder/prelude.h" "${code_flags[@]}" "$@" "$source" -o "$object" ;;
        *.cc) cxx -c -include "$harness_folder/prelude.h" "${code_flags[@]}" "$@" "$source" -o "$object" ;;
    esac
}

# library NAME.so [FLAG...]: makes a shared library of the C code on standard input.
library() {
    local name=$1
    shift
    compile "$name.c" -fPIC
    cc -shared -Xlinker -soname="${name##*/}" "$name.o" "$@" -o "$name"
}

# archive NAME.a OBJECT...
archive() { rm -f "$1" && ar rcs "$@"; }

# link ARGUMENT...: makes a.out. With kind=shared all the code, `main` too, goes into libmain.so.
link() { link_with cc "$@"; }
link_cxx() { link_with cxx "$@"; }
link_with() {
    local driver=$1
    shift
    "$driver" "${link_flags[@]}" "$@" || return
    [[ $kind != shared ]] || "$driver" -L. -Wl,-rpath-link,. -lmain
}

# run [PROGRAM [ARGUMENT...]]: runs a linked program, by default a.out, with the libraries in this folder.
run() { LD_LIBRARY_PATH=$PWD "${@:-./a.out}"; }

# Asserting. Patterns are extended regular expressions.

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# capture COMMAND...: sets `captured` to the output of a command that must succeed.
capture() { captured=$("$@") || fail "$captured" "\`$*\` ended with status $?"; }

# prints TEXT COMMAND...
prints() {
    capture "${@:2}"
    [[ $captured == "$1" ]] || fail "\`${*:2}\` printed:" "$captured" "instead of:" "$1"
}

# has PATTERN COMMAND... and lacks PATTERN COMMAND...
has() {
    capture "${@:2}"
    grep -aEq -- "$1" <<< "$captured" || fail "$(head -100 <<< "$captured")" "\`${*:2}\` did not print /$1/"
}
lacks() {
    capture "${@:2}"
    if grep -aE -- "$1" <<< "$captured" >&2; then fail "\`${*:2}\` printed /$1/"; fi
}

# holds EXPRESSION: shell arithmetic.
holds() { (($1)) || fail "not true: $1"; }

# fails COMMAND... and succeeds COMMAND...: the status is 1 or 0, and the file `messages` has what was said.
fails() { ends_with 1 "$@"; }
succeeds() { ends_with 0 "$@"; }
ends_with() {
    local status=0
    "${@:2}" > messages 2>&1 || status=$?
    ((status == $1)) || fail "$(head -100 messages)" "\`${*:2}\` ended with status $status instead of $1"
}

# says PATTERN...: each is in `messages`.
says() {
    local pattern
    for pattern; do has "$pattern" cat messages; done
}

# silently COMMAND...: succeeds without a message.
silently() {
    succeeds "$@"
    prints '' cat messages
}

# refuses PATTERN ARGUMENT...: Sluice fails with that message, within 10 s of processor time and `memory_cap` MB.
refuses() {
    capped() (ulimit -t 10 -d $((${memory_cap:-300} * 1000)) && "$@")
    fails capped "$sluice" "${@:2}"
    says "$1"
}

# poke FILE OFFSET WIDTH VALUE: overwrites a little-endian number.
poke() {
    local byte
    for ((byte = 0; byte < $3; byte++)); do printf "\\x$(printf %x $(($4 >> 8 * byte & 255)))"; done |
        dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none
}

# poke_section FILE SECTION FIELD VALUE: overwrites a field of a section's header, in an ELF64 file.
poke_section() {
    local -A fields=([type]='4 4' [flags]='8 8' [offset]='24 8' [size]='32 8' [link]='40 4' [info]='44 4' [alignment]='48 8')
    local field=(${fields[$3]}) index=0
    [[ -z $2 ]] || index=$(sections "$1" | tr '[]' '  ' | awk -v name="$2" '$2 == name && !found++ { print $1 }')
    poke "$1" "$(od -An -j40 -N8 -td8 "$1") + 64 * $index + ${field[0]}" "${field[1]}" "$4"
}

# on LINKER[,LINKER...] COMMAND...: for wording, and for what other linkers do differently.
on() { if [[ ,$1, == *,$SLUICE_TEST_LINKER,* ]]; then "${@:2}"; fi; }

# Reading outputs. FILE defaults to the file that holds the case's code.

sections() { readelf -SW "${1:-$output}"; }
segments() { readelf -lW "${1:-$output}"; }
dynamic() { readelf -dW "${1:-$output}"; }
relocations() { readelf -rW "${1:-$output}"; }
notes() { readelf -nW "${1:-$output}"; }
symbols() { nm "${1:-$output}"; }
imports() { nm -Du --format=just-symbols "${1:-$output}"; }
needed() { dynamic "$@" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | xargs; }

# exports [FILE]: the defined dynamic symbols with their versions, sorted, on one line.
exports() { nm -D --defined-only "${1:-$output}" | awk '$2 != "A" && $3 != "_IO_stdin_used" { print $3 }' | sort | xargs; }

# address SYMBOL [FILE]
address() { symbols "${@:2}" | awk -v name="$1" '$3 == name { print "0x" $1; found = 1 } END { exit !found }'; }

# section NAME address|offset|size [FILE]
section() {
    local -A column=([address]=3 [offset]=4 [size]=5)
    sections "${@:3}" | sed 's/^ *\[ *[0-9]*\]//' |
        awk -v name="$1" -v column="${column[$2]}" '$1 == name { print "0x" $column; found = 1 } END { exit !found }'
}

# segment TYPE offset|address|file-size|memory-size|alignment [FILE]: of the first segment of that type.
segment() {
    local -A column=([offset]=2 [address]=3 [file-size]=5 [memory-size]=6 [alignment]=0)
    segments "${@:3}" | awk -v type="$1" -v column="${column[$2]}" \
        '$1 == type && !found++ { print column ? $column : $NF } END { exit !found }'
}

# disassembly FUNCTION [FILE]
disassembly() { objdump --no-show-raw-insn --disassemble="$1" "${2:-$output}"; }

# debug COMMAND...: runs gdb's commands on a.out.
debug() { run gdb -nx -batch -iex 'set debuginfod enabled off' "${@/#/--eval-command=}" ./a.out 2>&1; }

[[ -z $triple ]] || source "$harness_folder/cross.sh"
source "$case_file"
