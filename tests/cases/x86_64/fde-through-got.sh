# An FDE whose address field asks for a GOT slot does not crash the linker.
compile odd.s <<'EOF'
    .globl main
main: ret
    .section .eh_frame, "a", @unwind
cie: .long 16, 0
    .byte 1, 'z', 'R', 0, 1, 0x78, 16, 1, 0x1b, 0, 0, 0
    .long 16, . - cie, main@GOTPCREL, 1, 0
EOF
link odd.o > messages 2>&1 || true
lacks 'internal error' cat messages
