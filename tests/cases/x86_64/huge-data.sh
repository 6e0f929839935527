# Large sections lie beyond the small ones, so gigabytes of them leave small data within reach.
# @differs on lld: it places them among the others
# @for kind: no-pie pie
compile huge.c -mcmodel=medium <<< 'char huge[3UL << 30]; int far(void) { return huge[sizeof huge - 1] += 40; }'
compile main.c <<< 'int near, far(void); int main(void) { printf("%d\n", far() + (near += 2)); }'
link huge.o main.o
prints 42 run
