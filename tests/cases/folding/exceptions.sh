# Functions with the same instructions are folded only if they also catch the same exceptions.
# @for compiler: gcc clang
# @for kind: static pie
# @differs on bfd: it does not fold
compile catch.cc -ffunction-sections <<'END'
void thrower();
template <class Caught, int copy> int catches() {
    try { thrower(); } catch (Caught) { return 1; }
    return 0;
}
template int catches<int, 0>();
template int catches<int, 1>();
template int catches<unsigned, 0>();
END
compile main.cc <<'END'
template <class Caught, int copy> int catches();
void thrower() { throw 1; }
int main() {
    printf("%d %d ", catches<int, 0>(), catches<int, 1>());
    try { catches<unsigned, 0>(); } catch (int) { puts("passed"); }
}
END
link_cxx main.o catch.o -Wl,--icf=all
prints '1 1 passed' run
on sluice holds "$(address _Z7catchesIiLi0EEiv) == $(address _Z7catchesIiLi1EEiv)"
holds "$(address _Z7catchesIiLi0EEiv) != $(address _Z7catchesIjLi0EEiv)"
