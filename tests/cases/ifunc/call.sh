# A call to a global or local IFUNC reaches the implementation that its resolver picks.
# @for calls: -fplt -fno-plt
# @for kind: static static-pie no-pie pie shared
compile pick.c "$calls" <<'EOF'
static int twenty_one(void) { return 21; }
static void *resolve(void) { return twenty_one; }
int global(void) __attribute__((ifunc("resolve")));
static int local(void) __attribute__((ifunc("resolve")));
int through_local(void) { return local(); }
EOF
compile main.c "$calls" <<< 'int global(void), through_local(void); int main(void) { printf("%d\n", global() + through_local()); }'
link main.o pick.o
prints 42 run
link main.o pick.o -Wl,-z,now,--gc-sections
prints 42 run
