# An archive gives up only the IR members that are wanted: the others' constructors do not run.
# @for compiler: gcc clang
# @differs on lld: it cannot read GCC's IR, and takes the member of the earlier archive
# @for flags: rcs rcsT rcS
# @differs on bfd gold with rcS: they ask for ranlib
compile main.c -flto <<< 'int first(void); int main(void) { printf("%d\n", first()); }'
compile first.c -flto <<< 'int second(void); int first(void) { return second() + 1; }'
compile second.c <<< 'int third(void); int second(void) { return third() + 1; }'
compile third.c -flto <<< 'int third(void) { return 1; }'
compile rival.c -flto <<< 'int third(void) { return 9; } __attribute__((constructor)) void loud(void) { puts("rival"); }'
ar "$flags" librival.a rival.o
ar "$flags" libparts.a third.o second.o first.o
link -flto main.o libparts.a librival.a
prints 3 run
# The first archive on the line has the name, but it is passed before anything asks for it.
link -flto librival.a main.o libparts.a
prints 3 run
