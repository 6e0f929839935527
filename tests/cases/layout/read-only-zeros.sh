# A read-only section that takes no room in its object still reads as zeros.
# @for kind: static pie shared
compile zeros.s <<< '.section .zeros, "a", %nobits; .globl zeros; zeros: .zero 100'
compile main.c <<'EOF'
extern const unsigned char zeros[100];
int main(void) {
    int bits = 0;
    for (int i = 0; i < 100; i++) bits |= zeros[i];
    printf("%d\n", bits);
}
EOF
link main.o zeros.o
prints 0 run
