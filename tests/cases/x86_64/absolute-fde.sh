# An FDE may give its function's address as a whole pointer, even in a PIE.
compile main.c -fno-pie -mcmodel=large -fno-dwarf2-cfi-asm <<< 'int main(void) { return 0; }'
link main.o
run
