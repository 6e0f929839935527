# With --gdb-index, gdb finds every kind of name in a unit that it has not read, and the unit of an address.
# @for compiler: gcc clang
# @for dwarf: 4 5
# @for flag: -gno-pubnames -ggnu-pubnames -gsplit-dwarf -fdebug-types-section -flto
# @except clang -flto: it needs LLVM's plugin
# @except clang 4: gcc covers the older format
# @differs on bfd: it lacks the option
# @differs on lld with -gno-pubnames -fdebug-types-section -flto: it indexes only the names that a unit lists
# @except riscv64 -gsplit-dwarf: these compilers cannot split debug information of code that may shrink
flags=(-gdwarf-"$dwarf" "$flag" -ffunction-sections)
compile shapes.cc "${flags[@]}" <<'END'
namespace shapes {
enum Colour { red = 3 };
enum class Size { large = 4 };
struct Box { static int count; int area(int width); Colour colour; Size size; };
typedef Box Crate;
int Box::count = 5;
namespace { int hidden = 6; }
int unused() { return 0; }
int Box::area(int width) {
    return width * hidden + count;
}
}
extern "C" int measure() { shapes::Crate crate = {}; return crate.area(7); }
END
compile plain.c "${flags[@]}" <<< 'struct pair { int left; } global = {8}; static int local(void) { return global.left; }
int reach(void) { return local(); }'
compile main.c "${flags[@]}" <<< 'int measure(void), reach(void); int main(void) { return measure() + reach() - 55; }'
silently link_cxx main.o shapes.o plain.o -Wl,--gdb-index,--gc-sections
run
has '\.gdb_index' sections
lacks 'gnu_pub' sections
has 'shapes::Box::area' readelf --debug-dump=gdb_index a.out

# Each question goes to a new gdb, as an answer would have read the unit for the next.
answers() { has "$1" debug 'set language c++' "${@:2}"; }
[[ $dwarf$flag == 5-fdebug-types-section ]] || answers '\.gdb_index: version' 'maint print objfiles'
answers 'area \(.*width=7\) at .*shapes.cc:10' 'break shapes::Box::area' run
answers '= 5' 'print shapes::Box::count'
answers '= 3' 'print (int) shapes::red'
answers 'struct shapes::Box' 'ptype shapes::Crate'
answers 'int left' 'ptype struct pair'
answers 'left = 8' 'print global'
answers 'int \(void\)' 'whatis local'
answers 'Line 2 of ".*plain.c"' "info line *$(address reach)"
