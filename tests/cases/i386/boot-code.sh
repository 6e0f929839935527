# Real-mode code uses 16- and 8-bit fields. Addresses and distances wrap around in its segment, and no further.
compile boot.s <<'EOF'
    .code16
    .globl _start
_start: mov $far, %ax; mov $small, %bl; call far; .byte 0xeb; .reloc ., R_386_PC8, near; .byte -1
    .word far + 2, far - 0x8000
    .section .text.near, "ax"
near: ret
EOF
silently ld -m elf_i386 boot.o --defsym=far=0xf000 --defsym=small=0xfe -Ttext-segment=0
has 'mov +\$0xf000,%ax' objdump -dMi8086 a.out
has 'mov +\$0xfe,%bl' objdump -dMi8086 a.out
has 'call +f000 ' objdump -dMi8086 a.out
has 'jmp +[0-9a-f]+ <near>' objdump -dMi8086 a.out
objcopy -O binary -j .text a.out text
prints ' f002 7000' od -An -tx2 -j10 -N4 text
fails ld boot.o --defsym=far=0x10000 --defsym=small=0x100 -Ttext-segment=0
says R_386_16 R_386_8
