# The address of a GOT slot is not a constant in position-independent output.
# @differs on lld: it takes the field for an offset
compile bare.s <<< '.globl get; get: mov value@GOT, %eax; ret'
fails cc -shared bare.o
says 'bare\.o' R_386_GOT32X value
