# With the fix for Cortex-A53 erratum 843419, no sequence at the end of a page keeps its last access. Data is left alone.
compile start.s <<'EOF'
    .macro at offset
    b 1f; .balign 4096; .skip \offset
1:
    .endm
    .globl _start
_start: mov x0, #0; adrp x1, value; mov x2, #20; str x2, [x1, :lo12:value]
    at 0xff8
three: adrp x1, value; str x0, [sp, #-16]; ldr x2, [x1, :lo12:value]
    add x0, x0, x2
    at 0xffc
four: adrp x1, value; ldr x3, [sp]; add x0, x0, #2; ldr x2, [x1, :lo12:value]
    add x0, x0, x2
    at 0xff4
safe: adrp x1, value; str x0, [sp, #-16]; ldr x2, [x1, :lo12:value]
    add x0, x0, x2
    mov x8, #93; svc #0
    at 0xff8
data: .word 0x90000001, 0xf9000040, 0xf9400022
    .bss
    .balign 8
    .skip (4 << 20) + 24
value: .xword 0
EOF
instruction() { objdump -Dz --start-address=$(($(address "$1") + $2)) --stop-address=$(($(address "$1") + $2 + 4)) -j .text a.out | tail -1; }
ld start.o
has 'ldr' instruction three 8
ld --fix-cortex-a53-843419 start.o
ends_with 62 run
has '\sb\s' instruction three 8
has '\sb\s' instruction four 12
has 'ldr' instruction safe 8
has f9400022 instruction data 8
