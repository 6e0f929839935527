# The files that are named after the output follow a script's OUTPUT.
# @differs on bfd gold lld: they lack the options
compile main.c -g <<< 'int main(void) { return 0; }'
mkdir out
echo 'OUTPUT(out/program)' > script.ld
link main.o -T script.ld -Wl,--separate-debug-file,--dependency-file=rules,-Map=%
run out/program
has '\.debug_info' sections out/program.dbg
has '^out/program:' cat rules
has main cat out/program.map
