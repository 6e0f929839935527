# With a plugin, the IR of a fat object is used in place of its machine code, and debug data survives.
# @differs on lld: it cannot read GCC's IR
compile main.c -g -O2 -flto -ffat-lto-objects <<< 'int inlined(void); int main(void) { printf("%d\n", inlined()); }'
compile inlined.c -g -O2 -flto -ffat-lto-objects <<< 'int inlined(void) { return 42; }'
archive libinlined.a inlined.o
link -g -O2 -flto main.o libinlined.a
prints 42 run
lacks ' inlined$' symbols
succeeds debug 'info line main'
says 'main\.c'
link -fno-lto main.o libinlined.a
has ' inlined$' symbols
