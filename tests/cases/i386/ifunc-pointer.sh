# A pointer to an IFUNC works whatever %ebx holds, and the registers that pass arguments survive.
# @for kind: static-pie pie shared
# @for flags: -zlazy -zibtplt
# @differs on bfd lld gold: the PLT entry that they use as the address needs %ebx
compile call.s <<'EOF'
    .globl call
call: push %ebx; xor %ebx, %ebx; mov $1, %eax; mov $2, %edx; mov $3, %ecx; call *8(%esp); pop %ebx; ret
EOF
compile main.c <<'EOF'
static __attribute__((regparm(3))) int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }
static void *resolve(void) { return digits; }
static __attribute__((regparm(3))) int function(int, int, int) __attribute__((ifunc("resolve")));
int call(void *);
int main(void) { printf("%d %d\n", call(function), function(4, 5, 6)); }
EOF
link main.o call.o -Wl,"$flags"
prints '123 456' run
