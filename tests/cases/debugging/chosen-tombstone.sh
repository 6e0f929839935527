# -z dead-reloc-in-nonalloc chooses what stands for dead code, by section. The last pattern that matches counts.
# @differs on bfd gold: they lack the keyword
compile main.c <<< 'int main(void) { puts("ran"); }'
compile dead.s <<< '.section .text.dead, "ax"; dead: .long 0
    .section .debug_a; .dc.a dead + 1
    .section .debug_b; .long dead
    .section .debug_c; .long dead
    .section other; .long dead'
link main.o dead.o -Wl,--gc-sections,-z,'dead-reloc-in-nonalloc=.debug_*=0xffffffffffffffff',-z,dead-reloc-in-nonalloc=.debug_c=0x42
prints ran run
has "( ffffffff){$((word / 4))} " readelf -x .debug_a a.out
has ' ffffffff ' readelf -x .debug_b a.out
has ' 42000000 ' readelf -x .debug_c a.out
has '0x0+ 00000000 ' readelf -x other a.out
