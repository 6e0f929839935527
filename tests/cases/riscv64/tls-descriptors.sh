# An executable's descriptors become offsets. A library keeps them.
# @for kind: static pie
# @differs on bfd lld: binutils 2.40 and lld 14 do not know TLS descriptors
for name in own other; do
    echo ".globl get_$name; get_$name: 1: auipc a1, %tlsdesc_hi($name); ld a2, %tlsdesc_load_lo(1b)(a1)"
    echo 'addi a0, a1, %tlsdesc_add_lo(1b); jalr t0, 0(a2), %tlsdesc_call(1b); add a0, a0, tp; lw a0, (a0); ret'
done | llvm-mc-19 -triple=riscv64 -mattr=+relax,+c,+d -target-abi=lp64d -filetype=obj -o get.o
library libother.so <<< '__thread int padding[2000] = {1}, other = 2;'
compile main.c <<< '__thread int before[1000] = {1}, own = 3; int get_own(void), get_other(void);
                    int main(void) { printf("%d %d\n", get_own(), get_other()); }'
if [[ $kind == static ]]; then link main.o get.o libother.so.o; else link main.o get.o libother.so; fi
prints '3 2' run

SLUICE_TEST_AUDITS=repeat ld -shared get.o -o libget.so
has 'R_RISCV_TLSDESC .* other' llvm-readelf-19 -r libget.so
