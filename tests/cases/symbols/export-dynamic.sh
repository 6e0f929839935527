# A program exports only what it is asked to: everything, patterns, or the names in a list.
compile main.cc <<'EOF'
int apple, apricot, banana;
HIDDEN int aardvark;
namespace fruit { int peel(int) { return 0; } }
int main() {}
EOF
# On i386 the C library asks for one name.
exported() { link main.o "$@" -Wl,--gc-sections && run && exports; }
prints '' exported
has '_ZN5fruit4peelEi .*apple apricot banana .*main' exported -Wl,--export-dynamic
lacks aardvark exports
prints '' exported -Wl,-E,--no-export-dynamic
prints 'apple apricot' exported '-Wl,--export-dynamic-symbol=a*'
echo '{ banana; apr?cot; };' > list
prints 'apricot banana' exported -Wl,--export-dynamic-symbol-list=list
echo '{ apple; extern "C++" { "fruit::peel(int)"; }; };' > more
prints '_ZN5fruit4peelEi apple apricot banana' exported -Wl,--dynamic-list=list,--dynamic-list=more
