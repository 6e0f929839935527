# An executable is not an input.
compile start.c <<< 'void _start(void) {}'
ld start.o -o program
fails ld program
says program
