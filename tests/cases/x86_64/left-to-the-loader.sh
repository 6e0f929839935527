# What a program leaves to the loader: a library's sizes, names that -u asks for, and no weak pointer that its code has as null.
# @for kind: no-pie
# @differs on lld gold: these are the choices of GNU ld
library libvalues.so <<< 'char table[3], asked;'
library libunused.so <<< 'long tentative_a, tentative_b;'
compile size.s <<< '.data; .globl size; size: .quad table@SIZE'
compile main.c -fcommon -ffunction-sections <<'EOF'
extern WEAK char late;
extern char asked;
extern long size;
char *volatile pointer = &late, tentative_a, tentative_b;
int dead(void) { return asked; }
int main(void) { printf("%d %ld %ld\n", pointer != 0, size, ((long)&tentative_a | (long)&tentative_b) & 1); }
EOF
link main.o size.o -L. -lvalues -Wl,--as-needed,-lunused,--gc-sections,-u,asked
has asked imports
library libvalues.so <<< 'char table[5], asked, late;'
prints '0 5 1' run
fails ld -static -e main size.o -Bdynamic libvalues.so -o hybrid
says 'attempted static link'
