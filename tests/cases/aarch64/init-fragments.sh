# Execution runs through the gaps between the pieces of .init, and a call of an absent weak function does nothing.
# @for kind: static
compile pieces.s <<< '.section .init,"ax"; .balign 64; .weak absent; bl absent; bl up'
compile main.c <<< 'void up(void) { printf("up "); } void _init(void); int main(void) { _init(); puts("main"); }'
link main.o pieces.o
has 'up main' run
