# The size of a symbol that a library leaves undefined comes from the loader.
compile size.s <<< '.data; .globl buffer_size; buffer_size: .quad buffer@SIZE'
library libsize.so size.o <<< 'extern long buffer_size; long size(void) { return buffer_size; }'
compile main.c <<< 'char buffer[10]; long size(void); int main(void) { printf("%ld\n", size()); }'
link main.o libsize.so
prints 10 run
