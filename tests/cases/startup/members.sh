# Constructors of archive members run where the archive stands, in the order that GNU ld takes the members.
# @differs on lld: it takes members as their names are met
member() { compile "$1.c" <<< "int $1; $2 __attribute__((constructor)) static void up(void) { printf(\"$1 \"); }"; }
member back ''
member first 'extern int back; int *to_back = &back;'
member second ''
member after ''
archive lib.a back.o first.o second.o
compile main.c <<< 'extern int second, first; int main(void) { puts("main"); return second + first; }'
link main.o lib.a after.o
prints 'first second back after main' run
