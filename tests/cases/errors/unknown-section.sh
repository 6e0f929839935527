# A section of an unknown type that needs the linker's support is an error.
# @differs on lld: it copies the section
compile odd.s <<< $'.section .odd,"a",%0x60001234\n.long 1'
compile start.c <<< 'void _start(void) {}'
index=$(sections odd.o | sed -n 's/^ *\[ *\([0-9]*\)\] \.odd .*/\1/p')
table=$(readelf -h odd.o | awk '/Start of section headers/ { print $5 }')
# Sets SHF_OS_NONCONFORMING, which no assembler offers.
printf '\x01' | dd of=odd.o bs=1 seek=$((table + index * (16 + 6 * word) + 9)) conv=notrunc status=none
fails ld start.o odd.o
says 'odd\.o'
on sluice says '\.odd'
