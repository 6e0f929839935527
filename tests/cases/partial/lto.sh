# With -r the compiler keeps every global symbol of the IR, and no native code is lost beside it.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
compile one.c -O2 -g -flto <<< 'int two(void); HIDDEN int one(void) { return two() + 1; }'
compile two.c -O2 -g -flto <<< 'int two(void) { return 20; }'
compile native.c <<< 'int native(void) { return 21; }'
compile main.c <<< 'int one(void), native(void); int main(void) { printf("%d\n", one() + native()); }'
cc -r -nostdlib -flto -frandom-seed=1 one.o two.o -o ir.o
link -flto main.o ir.o native.o
prints 42 run
cc -r -nostdlib -flto one.o native.o two.o -o mixed.o
link -flto main.o mixed.o
prints 42 run
