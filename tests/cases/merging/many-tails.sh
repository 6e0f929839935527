# Tails are found among more strings than one task sorts. Every number below 10000 ends one of five digits.
{
    echo '.section .rodata.str1.1,"aMS",%progbits,1'
    seq 0 39999 | sed 's/.*/.Ls&: .string "&"\n.Lt&: .string "&, with a long ending that all share"/'
    printf '.data\n.balign 8\n.globl strings\nstrings:\n'
    seq 0 39999 | sed 's/.*/.dc.a .Ls&, .Lt&/'
} | compile strings.s
compile main.c <<'END'
extern const char *strings[];
int main(void) {
    for (int number = 0; number < 40000; number++) puts(strings[2 * number]), puts(strings[2 * number + 1]);
}
END
link main.o strings.o -Wl,-O2
cmp <(run) <(seq 0 39999 | sed 's/.*/&\n&, with a long ending that all share/')
holds "$(section .rodata size) <= 30000 * (6 + 41) + 512"
