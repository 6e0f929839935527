# An offset of 32-bit DWARF that reaches past 4 GiB is an error. One of 64-bit DWARF is not.
# @differs on bfd lld gold: the audits would read the whole file, so it runs Sluice directly
# Alignment makes the distance, so the file is mostly holes.
for number in 1 2 3 4 5; do
    compile $number.s <<< ".section .debug_line; .byte 0; .globl table$number; table$number: .byte 0"
    poke_section $number.o .debug_line alignment $((1 << 30))
done
trap 'rm -f a.out' EXIT
compile narrow.s <<< '.section .debug_info; .long table4, table5'
fails "$sluice" -e 0 {1..5}.o narrow.o
says 'narrow\.o.*\.debug_info\+0x4.*R_X86_64_32.*table5'
lacks table4 cat messages
compile wide.s <<< '.section .debug_info; .quad table5'
"$sluice" -e 0 {1..5}.o wide.o
has '01000000 01000000' readelf -x .debug_info a.out
