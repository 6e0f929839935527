# Stack trace sections are merged into one table or dropped, never laid end to end.
# @differs on lld gold: they concatenate them
# @only x86_64 aarch64: the assembler makes them for no other
compile one.c -Wa,--gsframe <<< 'int one(void) { return 0; }'
compile main.c -Wa,--gsframe <<< 'int one(void); int main(void) { return one(); }'
has sframe sections one.o
link main.o one.o
run
if grep -q sframe <(sections); then
    has '\bone\b|func idx \[1\]' readelf --sframe a.out
    has "pc = 0x$(printf %x "$(address one)")," readelf --sframe a.out
fi
