# Absolute, relative and size relocations of every width store their value and touch nothing beside it.
compile values.s <<'EOF'
.globl small, sized, target
small = 0x42
.data
sized: .skip 24
.size sized, 24
.section .data.table.end,"aw"
target:
EOF
compile table.s <<'EOF'
.section .data.table,"aw"
.globl table
table:
.byte small, -1;          .short small + 1, -1;     .long small + 2, -1;    .quad small + 3
.byte target - ., -1;     .short target - ., -1;    .long target - ., -1;   .quad target - .
.long sized@SIZE + 1, -1; .quad sized@SIZE - 1
.reloc ., R_X86_64_NONE, target
.long -1
EOF
compile main.c -fno-pie <<'EOF'
struct __attribute__((packed)) widths { int8_t a, a_; int16_t b, b_; int32_t c, c_; int64_t d; };
extern struct __attribute__((packed)) { struct widths absolute, relative; int32_t size, size_; int64_t size64; int32_t none; } table;
extern char target[];
#define REACHES(field) (ADDRESS(&table.relative.field) + table.relative.field == ADDRESS(target))
int main(void) {
    struct widths *w = &table.absolute;
    assert(w->a == 0x42 && w->b == 0x43 && w->c == 0x44 && w->d == 0x45);
    assert(REACHES(a) && REACHES(b) && REACHES(c) && REACHES(d) && table.size == 25 && table.size64 == 23);
    for (int i = 0; i < 2; i++) assert((w[i].a_ & w[i].b_ & w[i].c_ & table.size_ & table.none) == -1);
}
EOF
cc -no-pie main.o table.o values.o
run
