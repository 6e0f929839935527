# A weak definition in a group that lost leaves a weak reference behind.
compile first.s <<< '.section .data.pair, "awG", %progbits, pair, comdat; .long 1'
compile second.s <<< '.section .data.pair, "awG", %progbits, pair, comdat; .weak extra; extra: .long 2'
compile main.c <<< 'WEAK extern int extra; int main(void) { printf("%d\n", &extra != 0); }'
link main.o first.o second.o
prints 0 run
