# Squaring the adjacency matrix keeps exactly what the walk keeps, and refuses a large graph.
# @differs on bfd lld gold: they lack the option
# @for kind: no-pie pie shared
export SLUICE_TEST_AUDITS=repeat # eu-elflint needs another linker's output to compare with.
compile main.cc -g -ffunction-sections -fdata-sections <<'END'
#include <map>
#include <stdexcept>
#include <string>
int listed SECTION("plugins") = 7;
extern int __start_plugins[], tentative;
int unused() { return std::map<long, std::string>{{1, "one"}}.size(); }
int main() {
    try { std::map<std::string, int>().at("key"); } catch (std::out_of_range &) { printf("%d\n", *__start_plugins + tentative); }
}
END
compile common.c -fcommon -ffunction-sections <<< 'int tentative, spare; void missing(void); HIDDEN void dead(void) { missing(); }'
succeeds link_cxx main.o common.o -Wl,--gc-sections,--print-gc-sections,--gc-algorithm=walk
mv messages walk.txt
mv "$output" walk.out
succeeds link_cxx main.o common.o -Wl,--gc-sections,--print-gc-sections,--gc-algorithm=matrix
says 'removing unused section common.o:..text.dead'
cmp walk.txt messages
cmp walk.out "$output"
prints 7 run

seq 17000 | sed 's/.*/.section .text.f&,"ax"/' | compile many.s
fails link_cxx main.o common.o many.o -Wl,--gc-sections,--gc-algorithm=matrix
says 'too large: .*at most 16384'
