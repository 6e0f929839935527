# Compression moves the debug sections of a partial link to the end of the file, past loaded ones whose headers follow.
compile first.c -g <<< 'int later(void); int main(void) { printf("%d\n", later()); }'
compile second.c -g -ffunction-sections <<< 'int later(void) { return 7; }'
ld -r --compress-debug-sections=zlib first.o second.o -o both.o
link both.o
prints 7 run
