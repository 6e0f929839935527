# A hidden name that --defsym sets to a number counts from the load address. glibc's loader finds its start that way.
# @differs on lld gold: they take the number for absolute
library libx.so -Wl,--defsym=begin=0 <<< 'extern HIDDEN char begin[]; char *start(void) { return begin; }'
compile main.c <<< 'char *start(void); int main(void) { printf("%.3s\n", start() + 1); }'
link main.o libx.so
prints ELF run
