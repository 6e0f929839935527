# A script sees code at the size that it has after shrinking: in a region's limit, in an assertion and in a symbol.
compile start.s <<'EOF'
.globl _start, after
_start:
.option push; .option norelax; lla gp, __global_pointer$; .option pop
.rept 100; call leaf; .endr
after: lw a0, value; li a7, 93; ecall
leaf: ret
.section .sdata, "aw"; value: .word 0
EOF
cat > script.ld <<'EOF'
MEMORY { rom : ORIGIN = 0x80000000, LENGTH = 500
         ram : ORIGIN = 0x80010000, LENGTH = 4K }
SECTIONS {
    .text : { *(.text) } > rom
    .data : { __global_pointer$ = . + 0x400; *(.sdata) } > ram
    distance = after - _start;
}
ASSERT(SIZEOF(.text) < 500, "too much code")
EOF
ld -T script.ld start.o
run
holds "$(address distance) % 0x10000 == 408"
has '\(gp\)' objdump -d a.out
fails ld -T script.ld start.o --no-relax
