# Neither a weak reference nor a weak definition takes a member, but both see one taken for another reason.
compile member.c <<< 'int referenced = 2, defined = 2, other;'
archive lib.a member.o
compile main.c <<'EOF'
extern WEAK int referenced;
WEAK int defined = 1;
int main(void) { printf("%d %d\n", &referenced ? referenced : 0, defined); }
EOF
link main.o lib.a
prints '0 1' run
link main.o -Wl,-u,other lib.a
prints '2 2' run
