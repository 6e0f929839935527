# An SHF_GNU_MBIND section starts a page, and gets a segment whose type names its kind of memory, also after -r.
# @differs on lld gold: they treat it like any other section
compile kinds.s <<'EOF'
.globl fast, slow
.section .mbind.data, "adw", @progbits, 3
fast: .byte 40
.section .mbind.bss, "adw", @nobits, 1
slow: .zero 1
EOF
compile main.c <<< 'extern char fast, slow; int main(void) { printf("%d %ld\n", fast + slow, ((long)&fast | (long)&slow) % 4096); }'
ld -r kinds.o -o joined.o
link main.o joined.o
prints '40 0' run
has 'GNU_MBIND\+0x3|LOOS\+0x474e558' segments
has 'GNU_MBIND\+0x1|LOOS\+0x474e556' segments
