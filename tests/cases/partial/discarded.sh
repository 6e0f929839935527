# With -r, debug data about a discarded copy gets a tombstone, and other references to one are errors.
# @differs on lld: it leaves other relocations for discarded sections
function_in() { printf '.section .text.f,"axG",%%progbits,f,comdat\n.weak f\nf:\n.Linside: .skip %d\n' "$1"; }
function_in 16 | compile first.s
{ function_in 8; printf '.section .debug_ranges\n.dc.a .Linside, .Linside + 8\n'; } | compile second.s
{ function_in 8; printf '.data\n.dc.a .Linside\n'; } | compile third.s
ld -r first.o second.o -o both.o
ld -shared both.o -o both.so
read -r begin end < <(od -An -tu4 -j $(($(section .debug_ranges offset both.so))) -N8 both.so)
on sluice,bfd holds "$begin == 1 && $end <= 1"
mkdir foreign
ld.bfd -shared both.o -o foreign/both.so
on sluice,bfd fails ld -r first.o third.o -o bad.o
on sluice,bfd says 'discarded section' third.o

printf '#define FROM_HEADER 42\n' > header.h
compile one.c -g3 <<< $'#include "header.h"\nint two(void);\nint main(void) { return two(); }'
compile two.c -g3 <<< $'#include "header.h"\nint two(void) { return 0; }'
ld -r one.o two.o -o macros.o
link macros.o
on sluice,bfd lacks 'DW_MACRO_import - offset : (0x)?0+$' readelf --debug-dump=macro a.out
ld -r -S one.o two.o -o stripped.o
lacks debug sections stripped.o
lacks wm4 readelf -g stripped.o
link stripped.o
run
