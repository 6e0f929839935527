# Names such as `end` and `etext` belong to the program if it defines them, and a library exports none.
compile main.c <<< 'int end = 1, etext = 2, edata = 3; int main(void) { printf("%d%d%d\n", end, etext, edata); }'
link main.o
prints 123 run
library libx.so <<< 'int x;'
prints x exports libx.so
