# A common takes a member that defines its name as data, but not one that has it as a common, too.
compile main.c -fcommon <<< 'int value; int main(void) { printf("%d\n", value); }'
compile defines.c <<< 'int value = 42;'
compile common.c -fcommon <<< 'int value; int marker = 1;'
compile weak.c <<< 'WEAK int value = 7; int marker = 1;'
for name in defines common weak; do archive "$name.a" "$name.o"; done
link main.o defines.a
prints 42 run
link main.o common.a weak.a
prints 0 run
lacks marker symbols

# An undefined name does take a member that has it as a common.
compile user.c <<< 'extern int value; int main(void) { printf("%d\n", value); }'
link user.o common.a
prints 0 run
has marker symbols
