# An FDE that covers no bytes does not hide the real one at the same address.
# @for kind: static-pie no-pie pie
empty() { printf '.section .text.%s,"ax"\n.balign 16\n.cfi_startproc\n.cfi_endproc\n' "$@"; }
empty a b c | compile before.s
empty d e f | compile after.s
compile raise.cc -O2 -fno-reorder-blocks-and-partition <<< 'void raise() { throw 42; }'
compile same.cc -O2 <<'EOF'
void raise();
void never() { __builtin_unreachable(); }
int pass() { raise(); return 1; }
void never_again() { __builtin_unreachable(); }
EOF
compile main.cc <<< 'int pass(); int main() { try { pass(); } catch (int n) { printf("%d\n", n); } }'
link_cxx main.o before.o raise.o after.o same.o
prints 42 run
