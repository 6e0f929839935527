# Objects joined by -r, and joined again, link to the same program with this linker, GNU ld and lld.
# @for compiler: gcc clang
compile shapes.cc -g -O1 -ffunction-sections -fdata-sections <<'EOF'
#include <stdexcept>
inline int next() { static int count; return ++count; }
thread_local int depth = 5;
static const char *names[] = {"zero", "one"};
const char *name(int index) { if (index > 1) throw std::out_of_range("too far"); next(); return names[index]; }
static struct Early { Early() { next(); } } early;
EOF
compile user.cc -g <<'EOF'
inline int next() { static int count; return ++count; }
const char *name(int);
static int own = 30;
int use() { printf("%s ", name(1)); return own + next(); }
EOF
compile main.cc -g <<'EOF'
#include <stdexcept>
inline int next() { static int count; return ++count; }
extern thread_local int depth;
const char *name(int);
int use();
static int own = 7;
int main() {
    printf("%d %d ", use(), depth + own);
    try { name(2); } catch (const std::exception &error) { printf("%s %d\n", error.what(), next()); }
}
EOF
cxx -r -nostdlib shapes.o user.o -o two.o
ld -r main.o two.o -o all.o
has 'Type: +REL' readelf -h all.o
has 'no program headers' segments all.o
holds "$(stat -c 0%a all.o) & 0111 ^ 0111"
on sluice has Sluice readelf -p .comment all.o
expected='one 33 12 too far 4'
link_cxx main.o two.o
prints "$expected" run
has 'user.cc:4' addr2line -e a.out "$(address _Z3usev)"
link_cxx all.o -Wl,--gc-sections
prints "$expected" run
mkdir foreign
for other in bfd lld; do
    # Debian's lld cannot relax code.
    [[ $other$machine != lldriscv64 ]] || continue
    g++ -fuse-ld=$other -Wl,--fatal-warnings main.o two.o -o foreign/$other
    prints "$expected" run foreign/$other
    has 'shapes.cc:5' addr2line -e foreign/$other "$(address _Z4namei foreign/$other)"
done
