# Compressed debug sections expand to the bytes of an ordinary link, also when they are many chunks long.
# @for method: zlib zstd zlib-gnu
# @differs on lld with zstd zlib-gnu: this version lacks the method
compile main.c -g <<< $'int main(void) {\n    int local = 42;\n    return local - 42;\n}'
compile large.s <<END
.section .debug_large,"",%progbits
.rept 150000
.dc.a main + (. - .debug_large) * 7
.fill $((8 - word)), 1, 0
.endr
.section .debug_tiny,"",%progbits
.byte 1
END
link main.o large.o -o plain
link main.o large.o -Wl,--compress-debug-sections="$method"
run
if [[ $method == zlib-gnu ]]; then has '\.zdebug_large' sections; else has "${method^^}" readelf -tW a.out; fi
holds "$(stat -c %s a.out) < $(stat -c %s plain) * 2 / 3"
on sluice,bfd holds "$(section .debug_tiny size) == 1"
objcopy --decompress-debug-sections a.out expanded
for name in large info str line; do cmp <(readelf -x .debug_$name expanded) <(readelf -x .debug_$name plain); done
succeeds debug 'break main.c:3' run 'print local'
says '\$1 = 42'
