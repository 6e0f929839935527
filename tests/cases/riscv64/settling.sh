# Calls that reach only once others have shrunk are shortened too. One that padding then puts out of reach grows again.
compile start.s <<'EOF'
.globl _start
_start: call second_round; call regrown; li a7, 93; ecall
leaf: ret
second_round: tail 1f
.rept 400; tail 1f; .endr
1: li a0, 0; ret
.size second_round, . - second_round
.section .text.z1, "ax"; .balign 2048
regrown: tail 1f
1: .rept 5; tail 2f; .endr
2: .option push; .option norvc; .rept 3; nop; .endr; .option pop
    tail beyond
.section .text.z2, "ax"; .balign 2048; .skip 48
beyond: ret
EOF
ld start.o
run
on sluice holds "$(nm -S a.out | awk '$4 == "second_round" { print "0x" $2 }') == 401 * 2 + 4"
