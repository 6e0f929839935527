# A large link gives the same bytes with any number of threads, under any schedule, in any folder.
# @differs on bfd lld gold: they lack --schedule
compile main.cc -g <<'EOF'
#include <iostream>
int main() { std::cout << 42 << std::endl; }
EOF
export SLUICE_TEST_AUDITS=none
static=-static-pie
[[ $machine != arm && $machine != ppc64le && $machine != riscv64 ]] || static=-static
cxx $static main.o -Wl,--gc-sections,--build-id,--threads=1
prints 42 run
mkdir elsewhere
cp main.o elsewhere
cd elsewhere
for options in --threads={2,7,32} --threads=1,--schedule=random:1 --threads=7,--schedule=random:2; do
    cxx $static main.o -Wl,--gc-sections,--build-id,"$options"
    cmp a.out ../a.out
done
