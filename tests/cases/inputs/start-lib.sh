# Objects between --start-lib and --end-lib are taken only if wanted, like the members of an archive.
# @differs on bfd: it lacks the option
compile first.c <<< 'int first = 42;'
compile second.c <<< 'extern int first; int *second = &first;'
compile unwanted.c <<< 'int missing(void); int unwanted(void) { return missing(); }'
compile after.c <<< 'int after;'
compile main.c <<< 'extern int *second; int main(void) { printf("%d\n", *second); }'
link main.o -Wl,--start-lib first.o unwanted.o second.o -Wl,--end-lib after.o
prints 42 run
lacks unwanted symbols
has after symbols
