# A branch that cannot reach is an error, which gives the place that it has in the input.
compile start.s <<< '.globl _start; _start: call _start; call _start; jal far'
compile far.s <<< '.globl far; .skip 1 << 20; far: ret'
fails ld start.o far.o
says 'R_RISCV_JAL.*far'
on sluice says 'start.o:\(.text\+0x10\).* 1048580 is not in \[-1048576, 1048575\]'
