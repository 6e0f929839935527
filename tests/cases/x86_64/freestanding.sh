# A program without a C library links with no options at all, to a.out.
compile start.s <<'EOF'
.globl _start
_start: mov $60, %eax; mov status(%rip), %edi; add zeroed(%rip), %edi; syscall
.data
status: .long 42
.lcomm zeroed, 4
EOF
silently ld start.o
ends_with 42 run
lacks 'INTERP|DYNAMIC' segments
silently ld -m elf_x86_64 -m elf_x86_64 -pie --no-dynamic-linker start.o
ends_with 42 run
