# An undefined symbol is reported with the library on the search path that defines it.
# @for kind: static pie
# @differs on bfd lld gold: they do not search
compile main.c <<< 'double cos(double); int mine(void); int main(int count, char **) { return cos(count) + mine(); }' -w -std=c2x
compile mine.c <<< 'int mine(void) { return 0; }'
compile undermine.c <<< 'int undermine, miner;'
archive libmine.a mine.o
archive libx.a undermine.o
fails link main.o -L.
says 'add -lm$' 'libmine\.a defines it: add -lmine$'
link main.o -L. -lm -lmine
