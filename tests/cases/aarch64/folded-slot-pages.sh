# Outlined code that has only the page of a GOT slot stays apart from its like, even if both slots hold one address.
# @differs on bfd gold lld: they do not fold, or fold these
{
    for name in near far; do cat <<END
.section .text.page_of_$name,"ax"
page_of_$name: adrp x0, :got:$name
    ret
.text
.globl load_$name
load_$name: mov x1, x30
    bl page_of_$name
    ldr x0, [x0, :got_lo12:$name]
    ret x1
END
        seq 600 | sed "s/.*/.globl $name&; ldr x0, [x0, :got_lo12:$name&]; .set $name&, filler/"
    done
    printf '.data\n.globl near, far\nnear: far: .word 42\nfiller: .word 0\n'
} | compile slots.s
compile main.c <<< 'int *load_near(void), *load_far(void); int main(void) { printf("%d %d\n", *load_near(), *load_far()); }'
link main.o slots.o -Wl,--icf=all
prints '42 42' run
