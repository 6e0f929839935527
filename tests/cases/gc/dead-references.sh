# What only dead code refers to needs no definition and no PLT entry.
compile main.c <<< 'int main(void) { puts("ran"); }'
compile dead.c <<< 'int missing(void); void dead(void) { missing(); getchar(); }'
fails link main.o dead.o
says missing
link main.o dead.o -Wl,--gc-sections
prints ran run
lacks getchar relocations
