# --exclude-libs hides a name that a member defines even if another definition wins, unless the member's is in a
# COMDAT group that lost.
# @differs on lld gold: they look only at the definition that wins
inline='inline __attribute__((noinline, used)) int grouped(void) { return 3; }'
compile member.cc -fPIC <<< "extern \"C\" { int wanted; WEAK int replaced = 1; $inline }"
archive lib.a member.o
compile x.cc -fPIC <<< "extern \"C\" { extern int wanted; int replaced = 2; $inline int sum(void) { return wanted + replaced; } }"
cc -shared x.o lib.a -Wl,--exclude-libs,ALL -o libx.so
prints 'grouped sum' exports libx.so
compile main.c <<< 'int replaced = 7, sum(void); int main(void) { printf("%d\n", sum()); }'
link main.o libx.so
prints 2 run
