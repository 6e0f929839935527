# A pointer in an unwind record may be a difference from a label on itself, which moves with the record.
compile start.s <<'EOF'
.globl _start
_start: li a0, 0; li a7, 93; ecall
.section .rodata; table: .byte 0
.section .eh_frame, "a"
.word 20, 0; .byte 1; .asciz "zLR"; .byte 1, 0x7c, 1, 2, 0x1b, 0x1b, 0, 0, 0, 0, 0
.word 20, 28; .reloc ., R_RISCV_32_PCREL, _start; .word 0, 8; .byte 4
.Lhere: .reloc ., R_RISCV_ADD32, table; .reloc ., R_RISCV_SUB32, .Lhere; .word 0; .byte 0, 0, 0
EOF
compile before.s <<< '.cfi_startproc; ret; .cfi_endproc'
ld before.o start.o
run
has "LSDA Address: $(printf %016x "$(address table)")" llvm-dwarfdump --eh-frame a.out
