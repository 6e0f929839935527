# `foo@` names the definition that has no version, beside one that has.
# @differs on lld gold: they take it for a plain foo
echo 'V0 {}; V1 { foo; };' > versions
library libx.so -Wl,--version-script=versions <<'EOF'
const char *old(void) { return "old"; } __asm__(".symver old, foo@");
const char *new(void) { return "new"; } __asm__(".symver new, foo@@V1");
EOF
compile main.c <<< 'const char *oldest(void); __asm__(".symver oldest, foo@"); int main(void) { puts(oldest()); }'
link main.o libx.so
prints old run
