# Equal constants are stored once, and merged strings and constants keep their alignment.
piece() {
    compile "$1.s" <<EOF
.section .rodata.cst16,"aM",%progbits,16
.balign 16
.quad $2, 0
constant: .quad 40, 2
.section .rodata.str1.1,"aMS",%progbits,1
.asciz "aligned text", "$1"
.section .rodata.str1.32,"aMS",%progbits,1
.balign 32
.asciz "$1"
.balign 32
text: .asciz "aligned text"
.data
.globl $1
$1: .dc.a constant, text
EOF
}
piece one 1
piece two 2
compile main.c <<'EOF'
extern int64_t *one[], *two[];
int main(void) {
    assert(one[0] == two[0] && ADDRESS(one[0]) % 16 == 0 && ADDRESS(one[1]) % 32 == 0 && ADDRESS(two[1]) % 32 == 0);
    printf("%d %s\n", (int)(two[0][0] + two[0][1]), (char *)two[1]);
}
EOF
link main.o one.o two.o
prints '42 aligned text' run
