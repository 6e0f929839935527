# A thin archive made of thin archives, as Linux makes them, can have a stray / after a member's name.
compile fifteen_bytes.c <<< 'int value = 3;'
compile main.c <<< 'extern int value; int main(void) { printf("%d\n", value); }'
ar cDPrST inner.a fifteen_bytes.o
ar cDPrST outer.a inner.a main.o
has '^/[0-9]+ +/0' cat outer.a
link -Wl,--whole-archive outer.a -Wl,--no-whole-archive
prints 3 run
