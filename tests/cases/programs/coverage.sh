# Coverage counters are written at exit. clang finds its own between __start_ and __stop_ symbols.
# @only x86_64 i386: clang's run-time library is installed for these alone
code='static int used(void) { return 0; }
int unused(void) { return 1; }
int main(void) { return used(); }'
compile counted.c --coverage <<< "$code"
link counted.o --coverage
run
has 'Lines executed:66' gcov counted.c

clang -fprofile-instr-generate -fcoverage-mapping -ffunction-sections --ld-path="$ld_folder/ld" -Wl,--gc-sections counted.c
run
llvm-profdata merge default.profraw -o profile
has '^ +1\| +1\|static int used' llvm-cov show a.out -instr-profile=profile
has '^ +2\| +0\|int unused' llvm-cov show a.out -instr-profile=profile
