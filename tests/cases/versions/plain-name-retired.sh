# After `.symver x, x@V1` a library exports no plain x, and its own uses of x reach an old program's copy of x@V1.
# @differs on lld gold: they keep the plain name
echo 'V1 { get; };' > versions
compile get.c -fPIC <<< 'extern int x; int get(void) { return x; }'
library libx.so get.o -Wl,--version-script=versions <<< 'int x = 1; __asm__(".symver x, x@V1");'
prints 'get@@V1 x@V1' exports libx.so
compile main.c <<< 'extern int x; __asm__(".symver x, x@V1"); int get(void); int main(void) { x = 42; printf("%d\n", get()); }'
link main.o libx.so
prints 42 run
