# A short branch gets no thunk. The error names the symbol, the distance and the limit, or the alignment.
compile short.s <<'EOF'
    .globl _start, distant
_start: tbz x0, #0, distant; .skip 0x8000 - 4
    .section .text.distant, "ax"
distant: ret
EOF
fails ld short.o
says 'short\.o' R_AARCH64_TSTBR14 distant
on sluice,lld says '32768 is not in \[-32768, 32767\]'
compile odd.s <<< '.globl _start, odd; _start: adrp x0, odd; ldr x0, [x0, :lo12:odd]; .data; .balign 8; .word 0; odd: .xword 0'
fails ld odd.o
says 'odd\.o' R_AARCH64_LDST64_ABS_LO12_NC
on sluice says 'odd .*multiple of 8'
