# A use of NAME prints the text of `.gnu.warning.NAME`, which is how glibc warns of `gets` and of static `dlopen`.
compile old.c <<< 'void old(void) {} __asm__(".pushsection .gnu.warning.old; .asciz \"old is unsafe\"; .popsection");'
compile main.c <<< 'void old(void); int main(void) { old(); }'
succeeds link main.o old.o
says 'old is unsafe'
