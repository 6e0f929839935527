# The entry point is _start, or what -e names: a symbol, which may take a member, or else a number.
compile start.c <<< 'void _start(void) {}'
compile other.c <<< 'void other(void) {}'
archive lib.a other.o
entry() { readelf -h a.out | awk '/Entry point/ { print $4 }'; }
value() { readelf -sW a.out | awk -v name="$1" '$8 == name { print "0x" $2 }'; }
ld start.o lib.a
holds "$(entry) == $(value _start)"
ld start.o lib.a -e other --gc-sections
holds "$(entry) == $(value other)"
ld start.o --entry=0x12345
prints 0x12345 entry
succeeds ld other.o
says warning _start
