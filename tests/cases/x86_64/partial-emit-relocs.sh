# A relocation that --emit-relocs keeps describes the instruction as it was rewritten, and an FDE's gives its function.
# @differs on lld: it keeps the type of the input
compile main.s <<'EOF'
.globl _start, value
.skip 3
_start: .cfi_startproc
mov value@GOTPCREL(%rip), %rax
.cfi_endproc
.data
value: .long 0
EOF
ld -pie -q main.o
has 'R_X86_64_PC32 .* value - 4' relocations
has "$(printf %016x $(($(section .eh_frame address) + 0x20))) .* R_X86_64_PC32 .* \.text \+ 3" relocations
ld -pie -q --no-relax main.o
has 'R_X86_64_REX_GOTPCRELX .* value - 4' relocations
