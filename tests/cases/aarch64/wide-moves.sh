# A value is built from groups of 16 bits. A negative one starts with movn, and one that does not fit is refused.
# @for kind: static
compile moves.s <<'EOF'
    .globl wide, negative, relative, thread
wide: movz x0, :abs_g3:big; movk x0, :abs_g2_nc:big; movk x0, :abs_g1_nc:big; movk x0, :abs_g0_nc:big; ret
negative: movz x0, :abs_g1_s:minus; movk x0, :abs_g0_nc:minus; ret
relative: adr x1, .; movz x0, :prel_g1:wide + 4; movk x0, :prel_g0_nc:wide + 8; add x0, x0, x1; ret
thread: mrs x1, tpidr_el0; movz x0, :tprel_g2:value; movk x0, :tprel_g1_nc:value; movk x0, :tprel_g0_nc:value; add x0, x0, x1; ret
EOF
compile main.c <<'EOF'
__thread struct { char before[70000]; } padding = {{1}};
__thread int value;
long wide(void), negative(void);
void *relative(void), *thread(void);
int main(void) { printf("%lx %ld %d %d\n", wide(), negative(), relative() == wide, thread() == &value); }
EOF
link main.o moves.o -Wl,--defsym=big=0x123456789abcdef0,--defsym=minus=-70000
prints '123456789abcdef0 -70000 1 1' run
fails link main.o moves.o -Wl,--defsym=big=0,--defsym=minus=0x100000000
says R_AARCH64_MOVW_SABS_G1 minus
