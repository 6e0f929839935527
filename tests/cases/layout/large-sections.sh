# Sections far larger than a unit of work are copied and relocated whole, with relocations in any order.
# @for kind: no-pie pie
compile table.s <<EOF
.data
.globl table
.balign 8
table:
.dc.a ., 0, 0x5a5a5a5a, 0x5a5a5a5a
.rept 199998
.dc.a ., 0x5a5a5a5a, 0x5a5a5a5a, 0x5a5a5a5a
.endr
.dc.a ., 0x5a5a5a5a, 0x5a5a5a5a, 0
.reloc table + 799999 * $word, BFD_RELOC_$((8 * word)), table
.reloc table + $word, BFD_RELOC_$((8 * word)), table
EOF
compile main.c <<'EOF'
extern uintptr_t table[800000];
int main(void) {
    for (int i = 0; i < 800000; i++)
        assert(table[i] == (i % 4 == 0 ? ADDRESS(table + i) : i == 1 || i == 799999 ? ADDRESS(table) : 0x5a5a5a5a));
}
EOF
link main.o table.o
run
