# With -r the output has one note of properties, and one with only the features that every input has.
marked() { compile "$1.c" -fPIC -fcf-protection="$1" <<< "void $1(void) {}"; }
marked full
marked branch
ld -r full.o branch.o -o both.o --build-id
has 'feature: IBT$' notes both.o
has 'Build ID: [0-9a-f]+' notes both.o
prints 1 grep -c NT_GNU_PROPERTY_TYPE_0 <(notes both.o)
