# An object with more than 65,280 sections keeps its counts and its symbols' sections in extension fields.
# @for gc: --no-gc-sections --gc-sections
awk 'BEGIN {
    for (i = 0; i < 66000; i++)
        printf ".section .data.v%d,\"aw\"\n.globl v%d\n.balign 4\nv%d: .long %d\n", i, i, i, i
    print ".section .data.local,\"aw\"\nlocal: .long 7"
    print ".section .data.group,\"awG\",%progbits,grouped,comdat\n.globl grouped\ngrouped: .dc.a local"
}' | compile many.s
cp many.o copy.o
compile main.c <<'EOF'
extern int v0, v65275, v65276, v65277, v65517, v65518, v65531, v65999, *grouped;
int main(void) {
    /* These lie around the indexes that mean reserved, absolute, common and extended. */
    assert(v65275 == 65275 && v65276 == 65276 && v65277 == 65277);
    assert(v65517 == 65517 && v65518 == 65518 && v65531 == 65531);
    printf("%d %d %d\n", v0, v65999, *grouped);
}
EOF
link main.o many.o -Wl,"$gc"
prints '0 65999 7' run
has ' D v65517$' symbols
