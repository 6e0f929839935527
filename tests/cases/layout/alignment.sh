# Sections keep alignments larger than a page, wherever the output is loaded.
# @for kind: static no-pie pie shared
compile main.c <<'EOF'
char data[1] ALIGNED(1 << 16) = {1}, zeroed[1] ALIGNED(1 << 17);
const char constant[1] ALIGNED(1 << 15) = {2};
ALIGNED(1 << 14) int main(void) {
    assert(ADDRESS(data) % (1 << 16) == 0 && ADDRESS(zeroed) % (1 << 17) == 0);
    assert(ADDRESS(constant) % (1 << 15) == 0 && CODE_ADDRESS(main) % (1 << 14) == 0);
    printf("%d %d %d\n", *(char *)ADDRESS(data), *(char *)ADDRESS(zeroed), *(char *)ADDRESS(constant));
}
EOF
link main.o
prints '1 0 2' run
