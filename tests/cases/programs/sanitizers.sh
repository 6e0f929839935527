# Programs built with AddressSanitizer or coverage counters run and report.
compile main.c -fsanitize=address -w <<< 'int table[4]; int main(int n, char **v) { return table[n + 3]; }'
link main.o -fsanitize=address
fails run
says global-buffer-overflow
compile counted.c --coverage <<< 'int main(void) { return 0; }'
link counted.o --coverage
run
has 'Lines executed:100' gcov counted.c
