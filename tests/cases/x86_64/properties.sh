# The output has a CET feature only if every input has it or -z forces it; ISA needs add up.
marked() { compile "$1.c" -fPIC -fcf-protection="$2" "${@:3}" <<< "void other(void); void $1(void) { other(); }"; }
marked full full
marked branch branch
marked none none
marked v2 full -mneeded -march=x86-64-v2
marked v3 full -mneeded -march=x86-64-v3
ld -shared full.o
has 'feature: IBT, SHSTK$' notes
has GNU_PROPERTY segments
ld -shared full.o branch.o
has 'feature: IBT$' notes
prints 1 grep -c NT_GNU_PROPERTY_TYPE_0 <(notes)
ld -shared none.o full.o
lacks 'IBT|SHSTK' notes
ld -shared none.o full.o -z shstk
has 'feature: SHSTK$' notes
on sluice,bfd ld -shared none.o -z ibt
on sluice,bfd has 'feature: IBT$' notes
ld -shared v2.o none.o v3.o
on sluice,bfd has 'ISA needed: .*x86-64-v2, x86-64-v3' notes
