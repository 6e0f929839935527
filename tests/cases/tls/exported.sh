# A library reaches a thread-local variable that the program defines or replaces.
# @for kind: no-pie pie
library libx.so <<< 'extern __thread int given; __thread int replaced = 1; int sum(void) { return given + replaced; }'
compile main.c <<< '__thread int given = 40, replaced = 2; int sum(void); int main(void) { printf("%d\n", sum()); }'
link main.o libx.so
prints 42 run
