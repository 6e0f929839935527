# A name that is still undefined at the end is taken from the first earlier archive that has it.
# @differs on bfd gold: they refuse the link
compile base.c <<< 'int base = 42;'
compile other.c <<< 'int base = 0;'
compile middle.c <<< 'extern int base; int middle(void) { return base; }'
for name in base other middle; do archive "$name.a" "$name.o"; done
compile main.c <<< 'int middle(void); int main(void) { printf("%d\n", middle()); }'
link base.a other.a middle.a main.o
prints 42 run
