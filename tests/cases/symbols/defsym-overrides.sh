# --defsym replaces an object's definition of the same name.
compile values.c <<< 'int old = 1, new = 2;'
compile main.c <<< 'extern int old; int main(void) { printf("%d\n", old); }'
link main.o values.o -Wl,--defsym=old=new
prints 2 run
