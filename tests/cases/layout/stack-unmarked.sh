# An object without .note.GNU-stack does not make the stack executable.
# @differs on bfd gold: they assume that it needs one
as -o unmarked.o <<< '.data; .long 1'
compile main.c <<< 'int main(void) { return 0; }'
silently link main.o unmarked.o
has 'GNU_STACK.* RW ' segments
run
