# An archive may satisfy a later reference with an IR member too.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
# @differs on bfd gold: they refuse the link
compile main.c -flto <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
compile value.c -flto <<< 'int value(void) { return 7; }'
archive libvalue.a value.o
link -flto libvalue.a main.o
prints 7 run
