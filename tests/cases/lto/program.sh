# IR from several files is optimised as one, and linked with native objects.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
# @for kind: static pie shared
compile main.c -O2 -flto <<< 'int native(void), inlined(int); int main(void) { printf("%d\n", native() + inlined(1)); }'
compile ir.c -O2 -flto <<< 'HIDDEN int inlined(int x) { return x + 1; } int called_back(void) { return 40; }'
compile native.c <<< 'int called_back(void); int native(void) { return called_back(); }'
link -O2 -flto main.o native.o ir.o
prints 42 run
lacks inlined symbols
