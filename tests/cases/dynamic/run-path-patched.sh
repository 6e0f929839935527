# Build systems overwrite the run path in place, so no other string may share its bytes.
# @differs on bfd: it merges the tails of dynamic strings
library libx.so <<< 'int lib = 42;'
compile main.c <<< 'extern int lib; int main(void) { printf("%d\n", lib); }'
for path in /build/lib libx.so; do
    link main.o libx.so -Wl,-rpath,"$path"
    index=$(readelf -x .dynamic a.out | awk '$2 == "1d000000" { print $4 }' | sed -E 's/(..)(..)(..)(..)/0x\4\3\2\1/')
    printf '%s' "${path//?/X}" | dd of=a.out bs=1 seek=$(($(section .dynstr offset) + index)) conv=notrunc status=none
    has 'RUNPATH.*\[X+\]' dynamic
    prints 42 run
done
