# What follows the byte 0xd5 may be APX's prefix or REX, so a TLS rewrite leaves it alone and keeps the load.
# @for kind: static pie
# @differs on bfd lld gold: they take it for REX
compile access.s <<'EOF'
    .globl sum, extended
sum:
    push %rbp
    .byte 0x89, 0xd5  # mov %edx, %ebp
    lea value@tlsdesc(%rip), %rax
    call *value@tlscall(%rax)
    .byte 0x89, 0xd5
    mov value@gottpoff(%rip), %r8
    mov %fs:(%rax), %eax
    add %fs:(%r8), %eax
    pop %rbp
    ret
extended:
    .byte 0xd5  # The register is %r16.
    lea value@tlsdesc(%rip), %rax
EOF
compile main.c <<< '__thread int value = 21; int sum(void); int main(void) { printf("%d\n", sum()); }'
link main.o access.o
prints 42 run
prints ' d5 48 8b 05' od -An -tx1 -N4 -j $(($(address extended) - $(section .text address) + $(section .text offset))) a.out
