# A library without sections X gets the program's __start_X, even if another library has one of its own.
# @differs on lld gold: they leave the name to the other library
library libown.so <<< 'SECTION("list") static int item = 1; extern int __start_list[]; int own(void) { return *__start_list; }'
library libnone.so <<< 'extern int __start_list[]; int other(void) { return *__start_list; }'
compile main.c <<< 'SECTION("list") static int item = 2; int own(void), other(void); int main(void) { printf("%d%d\n", own(), other()); }'
link main.o libown.so libnone.so
prints 12 run
