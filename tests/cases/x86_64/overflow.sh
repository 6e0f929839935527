# A value that does not fit its field is an error that names the place, the type and the symbol.
fits() {
    compile "$1.s" <<< ".globl _start; _start: .reloc ., R_X86_64_$1, value; .quad 0"
    compile value.s <<< ".globl value; value = $2"
    archive lib.a "$1.o"
    ld -u _start lib.a value.o
}
overflows() {
    fails fits "$@"
    says "R_X86_64_$1" "lib\.a\($1\.o\)" value
    on sluice,lld says 'out of range'
}
fits 32 0xffffffff
overflows 32 0x100000000
overflows 32 -1
fits 32S 0x7fffffff
fits 32S -0x80000000
overflows 32S 0x80000000
overflows 32S -0x80000001
fits 16 0xffff
overflows 16 0x10000
fits 8 0xff
overflows 8 0x100
fits PC32 0x7fffffff
overflows PC32 0x90000000
overflows PLT32 0x90000000
