# Callers of two identical functions stay apart if another module may replace one of the two.
# @differs on bfd: it does not fold
compile both.c -fPIC -ffunction-sections <<'END'
int one(void) { return 1; }
int other(void) { return 1; }
int call_one(void) { return one(); }
int call_other(void) { return other(); }
END
compile main.c <<'END'
int call_one(void), call_other(void);
int other(void) { return 2; }
int main(void) { printf("%d %d\n", call_one(), call_other()); }
END
cc -shared both.o -Wl,--icf=all -o libboth.so
link main.o -L. -lboth
prints '1 2' run
cc -shared both.o -Wl,--icf=all,-Bsymbolic -o libboth.so
prints '1 1' run
holds "$(address call_one libboth.so) == $(address call_other libboth.so)"
