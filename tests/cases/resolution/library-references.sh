# What a shared library leaves undefined takes archive members and is exported from the program, nothing else.
library libx.so <<< 'extern int member, object; extern WEAK int optional; int sum(void) { return member + object + !!&optional; }'
compile member.c <<< 'int member = 40;'
compile optional.c <<< 'int optional;'
archive lib.a member.o optional.o
compile main.c <<< 'int object = 2, private, sum(void); int main(void) { printf("%d\n", sum()); }'
link main.o libx.so lib.a
prints 42 run
# On i386 the C library asks for one name too.
has '^member object$' exports
