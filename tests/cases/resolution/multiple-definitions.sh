# With --allow-multiple-definition the first definition wins.
# @for option: --allow-multiple-definition -zmuldefs
compile one.c <<< 'int value = 1;'
compile two.c <<< 'int value = 2;'
compile main.c <<< 'extern int value; int main(void) { printf("%d\n", value); }'
link main.o two.o one.o -Wl,"$option"
prints 2 run
