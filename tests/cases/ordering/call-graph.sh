# A function follows its heaviest caller, and the busiest group goes first. The calls come from a file or from clang.
# @for compiler: clang
# @differs on bfd gold: it lacks the options
compile main.c -ffunction-sections <<'END'
int idle(void) { return 1; }
int rare_callee(void) { return 2; }
static int leaf(void) { return 3; }
int rare(void) { return rare_callee(); }
int busy(void) { return leaf(); }
int main(void) { printf("%d\n", idle() + rare() + busy()); }
__asm__(".cg_profile rare, rare_callee, 1\n.cg_profile main, busy, 500\n.cg_profile busy, leaf, 900");
END
order() { nm -n a.out | awk '{ print $3 }' | grep -xE 'idle|rare_callee|leaf|rare|busy|main' | xargs; }
objcopy main.o copied.o
for object in main.o copied.o; do
    link $object -Wl,--call-graph-profile-sort
    prints 6 run
    prints 'main busy leaf rare rare_callee idle' order
done
link main.o -Wl,--no-call-graph-profile-sort
has '^idle ' order

printf 'busy leaf 1\nrare rare_callee 400\r\nrare rare_callee 400\nidle absent 9\n' > calls
succeeds link main.o -Wl,--call-graph-ordering-file=calls,--print-symbol-order=chosen
says 'warning: .*absent'
prints 6 run
prints 'rare rare_callee busy leaf idle main' order
prints 'rare rare_callee busy leaf' xargs < chosen

echo 'busy leaf often' > faulty
fails link main.o -Wl,--call-graph-ordering-file=faulty
says faulty
