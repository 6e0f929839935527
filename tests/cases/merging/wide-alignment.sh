# Constants in a section that is aligned more strictly than one entry stay next to each other.
compile vector.s <<'EOF'
    .section .rodata.cst4, "aM", %progbits, 4
    .balign 16
    .globl vector
vector: .long 1, 2, 3, 4
EOF
compile main.c <<< 'extern const int vector[4]; int main(void) { printf("%d %d\n", vector[1], vector[3]); }'
link main.o vector.o
prints '2 4' run
