# The loader runs a library's resolver when it binds the IFUNC's name, so the pointers that it uses are bound first.
# @differs on lld gold: they leave the order to chance
library libx.so <<'EOF'
#define FOR_EACH(do) do(a) do(b) do(c) do(d) do(e) do(f)
#define DEFINE(name) \
    int name(void) __attribute__((ifunc("pick"))); \
    int (*name##_pointer)(void) = name; \
    int (*name##_address(void))(void) { return name; }
FOR_EACH(DEFINE)
static int chosen(void) { return 21; }
int z_helper(void) { return 1; }
int (*z_pointer)(void) = z_helper;
static void *pick(void) { return z_pointer() ? chosen : 0; }
int sum(void) { return a_pointer() + f_address()(); }
EOF
compile main.c <<< 'int sum(void); int main(void) { printf("%d\n", sum()); }'
link main.o libx.so
prints 42 run
