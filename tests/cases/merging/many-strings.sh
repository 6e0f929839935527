# Merging holds for a section large enough to be split among workers.
for name in one two; do
    awk -v name="$name" 'BEGIN {
        print ".section .rodata.str1.1,\"aMS\",%progbits,1"
        for (i = 0; i < 60000; i++) printf ".L%d: .asciz \"string %d of %s\"\n", i, i, i % 3 ? name : "both"
        print ".data\n.globl " name "\n" name ":"
        for (i = 0; i < 60000; i++) print ".dc.a .L" i
    }' | compile "$name.s"
done
compile main.c <<'EOF'
extern char *one[], *two[];
int main(void) {
    for (int i = 0; i < 60000; i++) {
        char text[40];
        sprintf(text, "string %d of %s", i, i % 3 ? "two" : "both");
        assert(!strcmp(two[i], text) && (one[i] == two[i]) == (i % 3 == 0));
    }
}
EOF
link main.o one.o two.o
run
