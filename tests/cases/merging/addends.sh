# A section symbol picks its string by value plus addend; a named symbol by value, and the addend comes after.
# @for kind: no-pie pie
compile first.s <<'EOF'
.section .rodata.str1.1,"aMS",%progbits,1
.asciz "gamma", "padding", "alpha"
EOF
compile second.s <<'EOF'
.section .rodata.str1.1,"aMS",%progbits,1
.asciz "alpha"
.globl global
global: named: .asciz "beta"
.asciz "gamma"
.data
.globl table
table: .dc.a .rodata.str1.1 + 11, .rodata.str1.1 + 13, named - 3, named + 7, global + 1000
EOF
compile main.c <<'EOF'
extern char *table[];
int main(void) { printf("%s %s %s %s %s\n", table[0], table[1], table[2] + 3, table[3] - 7, table[4] - 1000); }
EOF
link main.o first.o second.o
prints 'gamma mma beta beta beta' run
