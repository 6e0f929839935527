# With -E and --no-dynamic-linker, a program that uses no library still gets dynamic symbols.
compile start.s <<< '.globl _start, service; _start: service: .long 0'
ld start.o -E --no-dynamic-linker
has service exports
lacks INTERP segments
ld start.o --no-dynamic-linker
lacks dynsym sections
