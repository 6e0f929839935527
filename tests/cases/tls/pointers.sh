# The initial image of thread-local data is relocated before it is copied.
# @for kind: no-pie pie shared
library libx.so <<< 'int theirs = 2;'
compile main.c <<'EOF'
extern int theirs;
static int ours = 40;
__thread int *near = &ours, *far = &theirs;
int main(void) { printf("%d\n", *near + *far); }
EOF
link main.o libx.so
prints 42 run
