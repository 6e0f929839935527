# With -r, --gc-sections keeps what -e and -u lead to, with its groups and unwind records.
# @differs on lld: it writes an object that binutils cannot read
compile parts.cc -g -ffunction-sections -fdata-sections <<'EOF'
extern "C" {
int missing();
inline int dead_inline() { return missing(); }
inline int live_inline() { try { throw 40; } catch (int value) { return value; } }
int dead() { return dead_inline(); }
__attribute__((section("list"))) int listed = 2;
extern int __start_list[];
int root() { return live_inline(); }
int first_listed() { return __start_list[0]; }
}
EOF
compile main.c <<< 'int root(void), first_listed(void); int main(void) { printf("%d\n", root() + first_listed()); }'
roots=(-e root -u first_listed)
[[ $SLUICE_TEST_LINKER == sluice ]] || roots+=(-u listed)
ld -r --gc-sections "${roots[@]}" parts.o -o live.o
lacks ' [A-Z] dead' symbols live.o
on sluice lacks missing symbols live.o
lacks dead_inline readelf -gW live.o
has live_inline readelf -gW live.o
link_cxx main.o live.o
prints 42 run
on sluice,bfd fails ld -r --gc-sections parts.o
on sluice,bfd says '-e or -u'
