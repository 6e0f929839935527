# What only `gp` can reach goes into its window. With --reorder-data, so does what code uses most.
# @differs on bfd lld: they do not order data
# @for kind: no-pie
compile filler.s <<< '.section .sdata, "aw"; .skip 5000; .data; .skip 5000; .bss; .skip 5000'
compile bound.s <<'EOF'
.globl get_bound; get_bound: .reloc ., R_RISCV_GPREL_I, bound; lw a0, (gp); ret
.bss; .skip 4; bound: .word 0
EOF
compile main.c -O1 -fdata-sections -msmall-data-limit=0 <<'EOF'
volatile int hot = 1, zeroed[4], cold[1020] = {2};
int get_bound(void);
int get_hot(void) { return hot; }
int get_zeroed(void) { return zeroed[3]; }
int get_cold(void) { return cold[0]; }
int main(void) { printf("%d %d %d %d\n", get_hot(), get_zeroed(), get_cold(), get_bound()); }
EOF
link filler.o main.o bound.o
prints '1 0 2 0' run
has lui disassembly get_zeroed

link filler.o main.o bound.o -Wl,--reorder-data
prints '1 0 2 0' run
lacks lui disassembly get_hot
lacks lui disassembly get_zeroed
has lui disassembly get_cold
