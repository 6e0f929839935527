# An alignment may be 4 GiB, and a section just under 1 TiB. A compressed section cannot claim more than it could hold.
# @differs on bfd lld gold: the limit is ours
# @only x86_64: it edits an ELF64 file
compile x.c -fPIC -g -gz=zlib <<< 'char x[1]; FILE file(void) { return *stdout; }'
with() { cp x.o changed.o && poke_section changed.o "$@"; }

with .bss alignment $((1 << 32))
"$sluice" -shared changed.o
holds "$(section .bss address a.out) % (1 << 32) == 0"
rm a.out
with .bss alignment $((1 << 33))
refuses 'changed\.o: .*alignment is not a power of two up to 2\^32' -shared changed.o

with .bss size $(((1 << 40) - 1))
"$sluice" -shared changed.o
with .bss size $((1 << 40))
refuses '\.bss exceeds 1 TiB' -shared changed.o
with .bss size -1
refuses "changed\.o: .*size is out of range" -shared changed.o

claim=$(($(section .debug_info offset x.o) + 8))
poke x.o $claim 8 $((1 << 32))
refuses 'x\.o:\(\.debug_info\): .*4 GiB' -shared x.o
poke x.o $claim 8 $(((1 << 32) - 1))
refuses 'x\.o:\(\.debug_info\): .*not of the size that it claims' -shared x.o

compile strings.s <<< '.section .rodata.str, "aMS", %progbits, 1; .asciz "text"'
poke_section strings.o .rodata.str size $(((1 << 32) - 1))
refuses 'strings\.o: .*lies outside the file' -shared strings.o
