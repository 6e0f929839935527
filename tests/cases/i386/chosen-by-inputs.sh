# Without -m the first input chooses the machine, and a file for another is refused by name.
# @differs on bfd: it is built for one machine
compile start.s <<< '.globl _start; _start: mov $1, %eax; mov $42, %ebx; int $0x80'
archive libstart.a start.o
for inputs in start.o libstart.a '-L. -lstart'; do
    ld $inputs
    ends_with 42 run
done
x86_64-linux-gnu-as -o wide.o <<< nop
fails ld start.o wide.o
says 'wide\.o'
fails ld -m elf_x86_64 start.o
says 'start\.o'
