# .ctors.N and .dtors.N join the arrays at priority 65535 - N, with the entries of each section reversed.
# @for kind: static pie shared
# @differs on lld: it leaves .ctors alone
compile main.c <<'EOF'
#define SAY(name) static void name(void) { printf(#name " "); }
SAY(a) SAY(b) SAY(c) SAY(d) SAY(e) SAY(f) SAY(x) SAY(y) SAY(z)
#define LIST(section, name, ...) SECTION(section) ALIGNED(sizeof(void *)) static void *name[] = {__VA_ARGS__};
LIST(".ctors", plain, f, e)
LIST(".init_array.00300", third, d)
LIST(".ctors.65335", second, c, b)
LIST(".init_array.00101", first, a)
LIST(".dtors", plain_down, x, y)
LIST(".dtors.65335", late_down, z)
int main(void) { printf("main "); }
EOF
link main.o -Wl,--gc-sections
prints 'a b c d e f main x y z ' run
