# No copy is made of a protected variable, nor of any under -z nocopyreloc.
# @except ppc64le: its code reaches every variable through the ToC
library libx.so <<< 'PROTECTED int guarded = 1; int plain = 42;'
compile guarded.c -fno-pie <<< 'extern int guarded; int main(void) { return guarded; }'
compile plain.c -fno-pie <<< 'extern int plain; int main(void) { return plain; }'
compile pointer.c -fno-pie <<< 'extern int plain; int *pointer = &plain; int main(void) { printf("%d\n", *pointer); }'
fails cc -no-pie guarded.o libx.so
says guarded
fails cc -no-pie plain.o libx.so -Wl,-z,nocopyreloc,-z,text
says plain
cc -no-pie pointer.o libx.so -Wl,-z,nocopyreloc
prints 42 run
lacks COPY relocations
