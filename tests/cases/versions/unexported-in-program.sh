# A program exports what `.symver` names, and defines its version, only if a library has that name or an option asks.
# @differs on lld gold: they define no version without a script
library libx.so <<< 'const char *which(void) { return "library"; } const char *ask(void) { return which(); }'
compile main.c <<'EOF'
int impl; __asm__(".symver impl, foo@@V1");
const char *which(void) { return "program"; } __asm__(".symver which, which@V1");
const char *ask(void);
int main(void) { printf("%s %s\n", which(), ask()); }
EOF
link main.o libx.so
prints 'program library' run
lacks VERDEF dynamic
link main.o libx.so -rdynamic
has 'foo@@V1' exports
