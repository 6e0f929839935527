# Calls and jumps cross more code than a branch can reach, in both directions and to the PLT, and so does an exception.
# @for kind: static pie shared
compile first.cc -O2 -mthumb <<'END'
int last(int), last_tail(int);
int first(int x) { if (x < 0) throw x; return x + 1; }
int main() { try { last(-3); } catch (int x) { printf("%d %d %d\n", x, last(40), last_tail(6)); } }
END
compile gap.s <<< '.section .text.gap, "ax", %nobits; .skip 17 << 20'
compile last.cc -O2 -marm <<'END'
int first(int);
int last(int x) { printf("far "); return first(x) + 1; }
int last_tail(int x) { return first(x); }
END
link_cxx first.o gap.o gap.o last.o
prints 'far far -3 42 7' run
