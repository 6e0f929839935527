# Build systems overwrite the run path in place, so no other string may share its bytes.
# @differs on bfd: it merges the tails of dynamic strings
library libx.so <<< 'int lib = 42;'
compile main.c <<< 'extern int lib; int main(void) { printf("%d\n", lib); }'
for path in /build/lib libx.so; do
    link main.o libx.so -Wl,-rpath,"$path"
    index=$(od -An -v -tu$word -w$((2 * word)) -j $(($(section .dynamic offset))) -N $(($(section .dynamic size))) a.out |
        awk '$1 == 29 { print $2 }')
    printf '%s' "${path//?/X}" | dd of=a.out bs=1 seek=$(($(section .dynstr offset) + index)) conv=notrunc status=none
    has 'RUNPATH.*\[X+\]' dynamic
    prints 42 run
done
