# The copy of a COMDAT group that won before the compiler ran is the one that is linked after it.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
unit() {
    compile "$1.cc" "${@:2}" <<END
__attribute__((noinline)) inline const char *who() { return "$1"; }
inline int &counter() { static int count; return count; }
const char *$1() { counter()++; return who(); }
int count_$1() { return counter(); }
END
}
unit early -flto
unit native
unit late -flto
compile main.cc -flto <<'END'
const char *early(), *native(), *late();
int count_native();
int main() {
    try { throw early(); } catch (const char *name) { printf("%s %s %s ", name, native(), late()); }
    printf("%d\n", count_native());
}
END
link_cxx -flto main.o early.o native.o late.o
prints 'early early early 3' run
link_cxx -flto main.o native.o late.o early.o
prints 'native native native 3' run
link_cxx -flto native.o main.o late.o early.o
prints 'native native native 3' run
