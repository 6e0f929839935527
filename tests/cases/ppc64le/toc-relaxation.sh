# A load of an address from the ToC becomes an addition, and an offset that fits one instruction loses its `addis`.
compile main.c -O1 -ffunction-sections <<'END'
extern int own, absent WEAK, missing;
int *get_own(void) { return &own; }
int *get_absent(void) { return &absent; }
FILE **get_imported(void) { return &stdout; }
int *unused(void) { return &missing; }
int main(void) { fprintf(*get_imported(), "%d %d\n", *get_own(), !get_absent()); }
END
compile own.c <<< 'int own = 42;'
compile missing.c <<< 'int missing;'
link main.o own.o missing.o
prints '42 1' run
lacks '\sld\s' disassembly get_own
has 'ld +r3,-?[0-9]+\(r2\)' disassembly get_imported
lacks 'addis +r3' disassembly get_imported

link main.o own.o missing.o -Wl,--no-toc-optimize
prints '42 1' run
has '\sld\s' disassembly get_own

# An entry that only dead code loads needs no definition.
on sluice link main.o own.o -Wl,--gc-sections
prints '42 1' run
