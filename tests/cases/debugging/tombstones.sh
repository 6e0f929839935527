# A debug reference to dead code names no live address, and does not end a range or location list early.
compile main.c -O1 -gdwarf-4 -ffunction-sections <<'EOF'
int dead(int x) { return puts("dead") + x; }
int main(void) { return puts("ran") < 0; }
EOF
compile lists.s <<'EOF'
.globl live
live: .skip 16
.section .text.gone,"ax"
gone: .skip 16
.irp name, .debug_ranges, .debug_loc
.section \name
.dc.a gone, gone + 16
.endr
EOF
link main.o -Wl,--gc-sections
prints ran run
has 'main.c:2' addr2line -e a.out "$(address main)"
has "$(printf %0*x $((2 * word)) "$(address main)")" readelf --debug-dump=Ranges a.out
ld -shared lists.o --gc-sections -o lists.so
for name in .debug_ranges .debug_loc; do
    read -r begin end < <(od -An -tu$word -j $(($(section "$name" offset lists.so))) -N$((2 * word)) lists.so)
    # GNU ld leaves zeros in .debug_loc.
    [[ $SLUICE_TEST_LINKER$name != bfd.debug_loc ]] || continue
    holds "$begin != 0 && $begin != -1 && $begin == $end"
done
