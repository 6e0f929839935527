# Code compiled for a fixed address can go into a library or a PIE: the loader patches every address and call.
# @for kind: pie shared
library libx.so <<< 'int theirs = 20; int twice(int x) { return 2 * x; }'
compile main.c -fno-pic <<'EOF'
extern int theirs, twice(int);
WEAK void absent(void);
int ours[] = {0, 2};
int main(void) { if (absent) absent(); printf("%d\n", twice(twice(theirs / 2)) + ours[1]); }
EOF
link main.o libx.so -Wl,-z,notext
prints 42 run
