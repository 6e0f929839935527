# The output's flags and attributes are the union of the inputs'. Calling conventions cannot be mixed.
compile start.s -march=rv64ifd <<< '.globl _start; _start: li a0, 0; li a7, 93; ecall'
compile other.s -march=rv64imfdc_zba <<< '.attribute unaligned_access, 1; .attribute stack_align, 16; ret'
compile data.s -march=rv64i -mabi=lp64 <<< '.data; .byte 1'
for output in a.out partial.o; do
    ld $([[ $output == a.out ]] || echo -r) start.o other.o data.o -o $output
    has 'Flags:.*RVC, double-float ABI' readelf -h $output
    has 'Tag_RISCV_arch: "rv64i2p._m2p0_f2p._d2p._c2p0_.*zba1p0"' readelf -A $output
    has 'Tag_RISCV_unaligned_access: Unaligned' readelf -A $output
done
run
has RISCV_ATTRIBUT segments a.out

compile soft.s -march=rv64i -mabi=lp64 <<< 'ret'
fails ld start.o soft.o
says 'soft.o.*soft-float.*double-float'
on sluice says start.o
ld -shared soft.o -o libsoft.so
on sluice fails ld start.o libsoft.so
on sluice says 'libsoft.so.*soft-float'

compile stack.s <<< '.attribute stack_align, 8; ret'
fails ld start.o other.o stack.o
says 'stack.o.*8.*16'
compile narrow.s -march=rv32i -mabi=ilp32 <<< 'ret'
fails ld start.o narrow.o
says narrow.o
