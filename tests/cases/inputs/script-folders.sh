# A script's inputs are also sought beside the script, and SEARCH_DIR adds a folder for -l.
mkdir beside elsewhere
compile beside/x.c <<< 'int x = 40;'
compile y.c <<< 'int y = 2;'
archive elsewhere/liby.a y.o
echo 'SEARCH_DIR(elsewhere) INPUT(x.o -ly)' > beside/script.ld
compile main.c <<< 'extern int x, y; int main(void) { printf("%d\n", x + y); }'
link main.o beside/script.ld
prints 42 run
