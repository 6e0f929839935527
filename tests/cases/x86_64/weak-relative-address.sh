# A PIE cannot compute a null address from the program counter, so it must not take an undefined weak symbol's that way.
compile address.s <<'EOF'
    .weak absent
    .globl address_of_absent
address_of_absent:
    lea absent(%rip), %rax
    ret
EOF
compile main.c <<< 'void *address_of_absent(void); int main(void) { return address_of_absent() != 0; }'
fails link main.o address.o
says absent
