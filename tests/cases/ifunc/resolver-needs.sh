# A resolver runs after the other relocations, so it may read relocated data and call into libraries.
# @for kind: no-pie pie shared
# @for binding: lazy now
# @except arm lazy: its loader runs resolvers before it prepares the PLT for lazy binding
library libx.so <<< 'int choice(void) { return 1; }'
compile main.c <<'EOF'
static int wrong(void) { return 0; }
static int right(void) { return 42; }
static void *table[] = {wrong, right};
int choice(void);
static void *resolve(void) { return table[choice()]; }
static int function(void) __attribute__((ifunc("resolve")));
int main(void) { printf("%d\n", function()); }
EOF
link main.o libx.so -Wl,-z,"$binding"
prints 42 run
