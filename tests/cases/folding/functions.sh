# Identical functions become one, also across objects and through mutual recursion. Each keeps its symbol.
# @for compiler: gcc clang
# @for kind: static pie
# @for collect: --gc-sections --no-gc-sections
# @except clang static: it would fold the same C library again
# @differs on bfd: it does not fold
for side in a b; do
    compile $side.c -ffunction-sections -DSIDE"(name)=name##_$side" -DLAST="'$side'" <<'END'
int SIDE(odd)(int);
int SIDE(even)(int n) { return n ? SIDE(odd)(n - 1) : 1; }
int SIDE(odd)(int n) { return n ? SIDE(even)(n - 1) : 0; }
static int third(void) { return LAST; }
static int second(void) { return third() + 1; }
int SIDE(first)(void) { return second() + 1; }
END
done
compile main.c <<'END'
int even_a(int), even_b(int), first_a(void), first_b(void);
int main(void) { printf("%d %d %c %c\n", even_a(4), even_b(5), first_a(), first_b()); }
END
succeeds link main.o a.o b.o -Wl,--icf=all,--print-icf-sections,"$collect"
on sluice,lld says '^selected section a.o:\(.text.even_a\)' '^  removing identical section b.o:\(.text.even_b\)'
prints '1 0 c d' run
holds "$(address even_a) == $(address even_b) && $(address odd_a) == $(address odd_b)"
holds "$(address first_a) != $(address first_b)"

link main.o a.o b.o -Wl,--icf=all,--keep-unique=odd_b
prints '1 0 c d' run
holds "$(address odd_a) != $(address odd_b)"
succeeds link main.o a.o b.o -Wl,--icf=all,--keep-unique=absent
says absent
link main.o a.o b.o -Wl,--icf=all,--icf=none
holds "$(address even_a) != $(address even_b)"
