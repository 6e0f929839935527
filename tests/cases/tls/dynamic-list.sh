# A program can replace a library's thread-local variable that a dynamic list leaves out, but not under -Bsymbolic.
# @differs on lld gold: they treat it like any other variable
# @differs on bfd with riscv64: there it does too
compile x.c -fPIC <<< '__thread int value = 1; int get(void) { return value; }'
compile main.c <<< '__thread int value = 2; int get(void); int main(void) { printf("%d\n", get()); }'
replaced() { cc -shared x.o "$@" -o libx.so && link main.o libx.so && run; }
echo '{ get; };' > list
prints 2 replaced -Wl,--dynamic-list=list
prints 1 replaced -Wl,-Bsymbolic
