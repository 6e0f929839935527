# An absolute symbol keeps its value wherever the output is loaded.
# @for kind: static static-pie no-pie pie
compile constant.s <<< $'.globl constant\n.hidden constant\nconstant = 0x1234'
compile main.c -fPIC <<'EOF'
extern char constant[];
char *pointer = constant + 1;
int main(void) { printf("%p %p\n", constant, pointer); }
EOF
link main.o constant.o
prints '0x1234 0x1235' run
