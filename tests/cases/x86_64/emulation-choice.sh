# The last -m chooses the machine, and without one LDEMULATION does.
# @differs on gold lld: they do not read the variable
compile start.s <<< '.globl _start; _start: mov $60, %eax; xor %edi, %edi; syscall'
ld -m nonsense -m elf_x86_64 start.o
run
fails ld -m elf_x86_64 -m nonsense start.o
says nonsense
LDEMULATION=elf_i386 fails ld start.o
LDEMULATION=nonsense fails ld start.o
says nonsense
LDEMULATION=elf_i386 ld -m elf_x86_64 start.o
run
