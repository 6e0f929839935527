# Folded code is described once, by the copy that stays, and the lines of both copies still lead to it.
# @for dwarf: 4 5
# @differs on bfd: it does not fold
for name in kept folded; do
    compile $name.c -gdwarf-"$dwarf" -ffunction-sections <<< "int $name(int given_$name) {
    return 2 * given_$name;
}"
done
compile main.c -gdwarf-"$dwarf" <<< 'int kept(int), folded(int); int main(void) { return folded(21) - 2 * kept(21) + 42; }'
link main.o kept.o folded.o -Wl,--icf=all
run
succeeds debug 'break kept.c:2' run backtrace
says 'kept \(given_kept=21\) at kept.c:2'
has 'DW_AT_low_pc.*\(0x0+\)' llvm-dwarfdump --name=folded a.out
has "^folded.c +1 +$(printf %#x "$(address kept)")" readelf -W --debug-dump=decodedline a.out
