# Calls and jumps cross more code than a branch can reach, in both directions and to the PLT.
# @for kind: static pie shared
# @differs on bfd with static: it makes no thunk for a call of an IFUNC
compile first.c -O2 <<'EOF'
int last(int), last_tail(int);
int first(int x) { return x + 1; }
int main(void) { printf("%d %d\n", last(40), last_tail(6)); }
EOF
compile gap.s <<< '.section .text.gap, "ax", @nobits; .skip 65 << 20'
compile last.c -O2 <<'EOF'
int first(int);
int last(int x) { printf("far "); return first(x) + 1; }
int last_tail(int x) { return first(x); }
EOF
link first.o gap.o gap.o last.o
prints 'far 42 7' run
