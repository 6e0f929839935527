# A label that only ends where a copied variable starts stays in its library.
compile table.s <<'EOF'
    .data
    .globl table, table_end, counter
table: .long 1, 2, 3
table_end:
    .type counter, %object
    .size counter, 4
counter: .long 7
EOF
library libtable.so table.o <<< 'extern int table[], table_end[]; long count(void) { return table_end - table; }'
compile main.c <<< 'extern int counter; long count(void); int main(void) { printf("%d %ld\n", counter, count()); }'
link main.o libtable.so
prints '7 3' run
