# Uses of one aligned variable share a `lui`. It has to stay if `gp` reaches only some of them.
compile start.s <<'EOF'
.globl _start
_start:
.option push; .option norelax; lla gp, __global_pointer$; .option pop
    lui a1, %hi(pair); ld a0, %lo(pair)(a1); ld a1, %lo(pair + 8)(a1); sub a0, a0, a1; li a7, 93; ecall
.data; .balign 16; .globl pair; .type pair, @object; pair: .quad 7, 7; .size pair, 16
EOF
for distance in 2032 2040 2047 2048; do
    ld start.o --defsym="__global_pointer\$=pair-$distance"
    run
done
