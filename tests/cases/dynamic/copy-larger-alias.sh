# Copying a variable does not cut short a larger one that starts at the same address.
compile table.s <<'EOF'
    .data
    .globl first, table
    .type first, %object
    .size first, 4
    .type table, %object
    .size table, 16
first:
table: .long 1, 2, 3, 4
EOF
library libtable.so table.o <<< 'extern int table[4]; int last(void) { return table[3]; }'
compile main.c <<< 'extern int first; int last(void); int main(void) { printf("%d %d\n", first, last()); }'
link main.o libtable.so
prints '1 4' run
