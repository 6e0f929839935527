# A file with more than 2^28 sections or symbols is refused before they are read.
# @differs on bfd lld gold: the limit is ours
# @only x86_64: it edits an ELF64 file
compile x.c -fPIC <<< 'int x;'
count=$(((1 << 28) + 1))
cp x.o sections.o
poke sections.o 60 2 0
poke_section sections.o '' size $count
cp x.o symbols.o
poke_section symbols.o .symtab size $((count * 24))
truncate -s 17G sections.o symbols.o
trap 'rm sections.o symbols.o' EXIT
refuses 'sections\.o: .*more than 2\^28 sections' -shared sections.o
refuses 'symbols\.o: .*more than 2\^28 symbols' -shared symbols.o
