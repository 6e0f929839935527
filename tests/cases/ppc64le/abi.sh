# Versions of the ABI, and formats of floating-point values, cannot be mixed.
compile start.s <<< '.abiversion 2; .globl _start; _start: li 3, 0; li 0, 1; sc'
compile ibm.s <<< '.gnu_attribute 4, 5; blr'
ld start.o ibm.o
run
has abiv2 readelf -h a.out
has 'IBM long double' readelf -A a.out
compile ieee.s <<< '.gnu_attribute 4, 13; blr'
fails ld start.o ibm.o ieee.o
says ieee.o ibm.o 'long double'
compile old.s <<< '.abiversion 1; blr'
fails ld start.o old.o
says 'old.o.*version 1'
