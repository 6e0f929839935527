# Of the COMDAT groups with one signature only the first is kept, with all its sections and none of the others'.
group() {
    compile "$1.s" <<EOF
.section .data.value,"awG",%progbits,signature,comdat
.globl value
value: .dc.a text
.section .rodata.text,"aG",%progbits,signature,comdat
text: .asciz "copy $1"
.section .rodata.plain,"aG",%progbits,not_comdat
.asciz "plain $1"
.section .rodata.own,"aG",%progbits,.rodata.own,comdat
.asciz "own $1"
.section .rodata.$1,"aG",%progbits,.rodata.$1,comdat
.asciz "named $1"
EOF
}
group one
group two
compile main.c <<< 'extern const char *value; int main(void) { puts(value); }'
link main.o two.o one.o
prints 'copy two' run
lacks 'copy one|own one' strings a.out
for text in 'plain one' 'plain two' 'named one' 'named two' 'own two'; do has "$text" strings a.out; done
