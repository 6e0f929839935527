# An input section named .got is part of the one .got of the output.
# @for kind: static pie shared
compile table.s <<< $'.section .got,"aw"\n.balign 8\n.globl entry\nentry: .dc.a value'
compile main.c -fPIC <<< 'int value = 21; extern int *entry; int main(void) { printf("%d\n", value + *entry); }'
link main.o table.o -Wl,--no-relax
prints 42 run
prints 1 grep -c ' \.got ' <(sections)
holds "$(address entry) - $(section .got address) < $(section .got size)"
