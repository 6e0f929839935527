# `gcc -r` can turn IR into an object of machine code. The runtime libraries that gcc names stay out of it.
compile part.c -flto <<< 'int main(void) { puts("hello"); }'
cc -flto -r -flinker-output=nolto-rel part.o -o whole.o
lacks 'dyn|gnu.lto' sections whole.o
link whole.o
prints hello run
