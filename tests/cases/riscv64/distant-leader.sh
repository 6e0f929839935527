# The lower part of a PC-relative address finds its upper part wherever that is, and says so if there is none.
# @for kind: no-pie pie
compile load.s <<'EOF'
.globl load
load: j 2f
1: ld a0, %pcrel_lo(2f)(a1); .rept 20; beqz a0, 3f; 3:; .endr; ret
2: auipc a1, %pcrel_hi(value); .rept 20; beqz a1, 3f; 3:; .endr; sd a0, %pcrel_lo(2b)(a1); j 1b
EOF
compile main.c <<< 'long value, load(long); int main(void) { long loaded = load(9); printf("%ld %ld\n", loaded, value); }'
link main.o load.o
prints '9 9' run

compile alone.s <<< '.globl _start; _start: 1: nop; addi a0, a0, %pcrel_lo(1b)'
fails ld alone.o
says alone.o
on sluice says 'R_RISCV_PCREL_LO12_I .* labels no instruction'
