# An undefined symbol is reported with its archive, member, place and demangled name.
# @for kind: static pie
compile member.cc <<< 'namespace deep { int missing(int, const char *); } int used() { return deep::missing(1, ""); }'
archive lib.a member.o
compile main.cc <<< 'int used(); int main() { return used(); }'
fails link main.o lib.a
says 'lib\.a\(member\.o\)' 'deep::missing\(int, char const\*\)'
on sluice says '^sluice: error: lib\.a\(member\.o\):\(\.text\+0x[0-9a-f]+\): undefined symbol: deep::missing'
fails link main.o lib.a -Wl,--no-demangle
says _ZN4deep7missingEiPKc
