# The largest stack size wins, a property without a value or a set bit is kept, and a copy clears the mark of indirect access.
# @for kind: no-pie
# @differs on lld gold: they drop these properties
note() { compile "$1.s" <<< ".section .note.gnu.property, \"a\"; .p2align 3; .long 4, 2f - 1f, 5; .asciz \"GNU\"; 1: $2; .p2align 3; 2:"; }
note small '.long 1, 8; .quad 0x300000; .long 2, 0; .long 0xc0010002, 4, 0'
note large '.long 1, 8; .quad 0x400000; .long 0xb0008000, 4, 1, 0; .long 0xc0010002, 4, 0'
ld -r small.o large.o -o joined.o
succeeds notes joined.o
says 'stack size: 0x400000' 'no copy on protected' 'ISA used: $' 'indirect external access'
library libvalue.so <<< 'int value = 42;'
compile main.c <<< 'extern int value; int main(void) { printf("%d\n", value); }'
link main.o joined.o -L. -lvalue -Wl,-z,stack-size=0x500000
prints 42 run
has 'stack size: 0x500000' notes
lacks 'indirect external access' notes
