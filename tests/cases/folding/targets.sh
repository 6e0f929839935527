# References are the same if they reach the same merged string, and not if they reach different variables.
# @for compiler: gcc clang
# @for kind: no-pie pie
# @differs on bfd: it does not fold
for side in a b; do
    compile $side.c -O1 -ffunction-sections -fdata-sections -DSIDE"(name)=name##_$side" -DWORD="\"$side\"" <<'END'
const char *SIDE(own)(void) { return WORD; }
const char *SIDE(shared)(void) { return "both"; }
static int counter;
int SIDE(count)(void) { return ++counter; }
static __thread int per_thread;
int SIDE(count_thread)(void) { return ++per_thread; }
__attribute__((section("listed"))) int SIDE(listed)(void) { return 1; }
END
done
compile main.c <<'END'
const char *own_a(void), *own_b(void), *shared_a(void), *shared_b(void);
int count_a(void), count_b(void), count_thread_a(void), count_thread_b(void);
int main(void) {
    printf("%s %s %s %s ", own_a(), own_b(), shared_a(), shared_b());
    printf("%d %d\n", count_a() + count_b(), count_thread_a() + count_thread_b());
}
END
link main.o a.o b.o -Wl,--icf=all,--ignore-data-address-equality
prints 'a b both both 2 2' run
holds "$(address shared_a) == $(address shared_b)"
holds "$(address listed_a) != $(address listed_b)"
