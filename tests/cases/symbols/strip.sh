# -S leaves out debug sections, and -s the symbol table as well.
# @for kind: static pie shared
compile main.c -g <<< 'int main(void) { puts("ran"); }'
link main.o
has '\.debug_info' sections
link main.o -Wl,-S
lacks '\.debug' sections
has ' main$' symbols
prints ran run
link main.o -s
lacks '\.debug|\.symtab|\.strtab' sections
prints ran run
