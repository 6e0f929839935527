# A relocation of an unknown type is an error, in debug data too.
# @for name: .text .debug_info
compile odd.s <<< ".globl _start; _start: ret; .section $name; .quad _start"
printf '\x70' | dd of=odd.o bs=1 seek=$(($(section ".rela$name" offset odd.o) + 8)) conv=notrunc status=none
fails ld odd.o
says 'odd\.o' '112|0x70'
