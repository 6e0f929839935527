# An undefined symbol is reported with the definition that it was probably meant to reach.
# @differs on bfd lld gold: the wording is ours
compile c.c <<< 'int plain(int x) { return x; } int colour; static __attribute__((used)) int private;'
compile cxx.cc <<< 'int mangled(int x) { return x; } namespace n { int overloaded(long) { return 0; } }'
library libother.so <<< 'int outside;'
compile user.cc <<'END'
int plain(int);
extern "C" int mangled(int);
namespace n { int overloaded(int); }
extern int color, cloour, Colour, private_ __asm__("private"), unrelated_to_anything, future;
extern HIDDEN int outside;
__asm__(".symver future, puts@GLIBC_99");
int main() { return plain(1) + mangled(1) + n::overloaded(1) + color + cloour + Colour + private_ + outside
    + future + unrelated_to_anything; }
END
fails link user.o c.o cxx.o libother.so
hint() { has "$2" grep -A3 "undefined symbol: $1" messages; }
hint plain 'c\.o defines plain with C linkage'
hint mangled 'cxx\.o defines mangled\(int\) with C\+\+ linkage'
hint n::overloaded 'n::overloaded\(long\), which has another signature'
for name in color cloour Colour; do hint $name 'did you mean colour, which c\.o defines'; done
hint private 'c\.o defines it, but only for itself'
hint outside 'libother\.so defines it, but a hidden'
hint puts 'puts@GLIBC_2[.0-9]+, which is not the version'
lacks 'defines' grep -A2 unrelated_to_anything messages
