# --cref lists each name with the file that defines it, and then the files that use it.
compile main.c <<< 'int value(void); int main(void) { return value(); }'
compile value.c <<< 'int value(void) { return puts(""); }'
link main.o value.o -Wl,--cref > table
prints 'value value.o main.o' eval "grep -A1 '^value ' table | xargs"
has '^puts(@.*)? +/.*libc\.so\.6$' cat table
silently link main.o value.o -Wl,--cref,-Map=link.map
has '^value +value\.o' cat link.map
