# Lines, ranges and unwind tables describe the code as it is after shrinking.
# @for compiler: gcc clang
# @for kind: static pie
compile main.cc -g -O1 -mrelax -fno-inline <<'EOF'
#include <stdexcept>
volatile int count;
void step() { count = count + 1; }
void thrower() { step(); step(); step(); if (count) throw 7; }
struct Guard { ~Guard() { step(); } };
extern "C" void middle() { step(); step(); Guard guard; step(); thrower(); step(); }
extern "C" void last() { step(); }
int main() { try { step(); middle(); } catch (int thrown) { last(); printf("%d %d\n", thrown, count); } }
EOF
link_cxx main.o
prints '7 9' run
read -r start size _ < <(nm -S a.out | grep ' middle$')
holds "0x$start + 0x$size == $(address last)"
has 'main.cc:6' addr2line -e a.out "$start"
has 'main.cc:7' addr2line -e a.out "$(address last)"
has "pc=$start\.\.$(printf %016x "$(address last)")" readelf -wf a.out
