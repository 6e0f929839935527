# What small-model code uses goes first in the ToC, however much else there is. With --reorder-data, so does what
# other code uses most.
# @differs on bfd lld gold: they do not order data
compile many.s <<'END'
    .macro use; .weak absent\@; addis 3, 2, absent\@@got@ha; ld 3, absent\@@got@l(3); .endm
    .globl many; many: .rept 9000; use; .endr
    .section .toc, "aw"; .globl filler; filler: .skip 70000
END
compile small.c -O1 -mcmodel=small -fPIC -ftls-model=initial-exec <<'END'
static __thread volatile int per_thread = 2;
int variable = 40;
int small(void) { return variable + per_thread; }
END
compile main.c -O1 -fdata-sections <<'END'
static const int table[4] = {1, 2, 3, 4};
static volatile int counter = 5;
int small(void);
__attribute__((noipa)) int get_constant(int index) { return table[index]; }
__attribute__((noipa)) int get_counter(void) { return counter++; }
int main(void) { printf("%d %d %d\n", small(), get_constant(2), get_counter()); }
END
link many.o main.o small.o
prints '42 3 5' run

far='addis +r[0-9]+,r2,'
link main.o small.o
has "$far" disassembly get_constant
link main.o small.o -Wl,--reorder-data
prints '42 3 5' run
lacks "$far" disassembly get_constant
lacks "$far" disassembly get_counter
has GNU_RELRO segments
link main.o small.o -Wl,--reorder-data,-z,norelro
prints '42 3 5' run
lacks "$far" disassembly get_counter
