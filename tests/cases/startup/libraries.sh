# A library starts before the program and ends after it; -init and -fini name functions that run outermost.
# @except riscv64: its loader calls no `_init` or `_fini`
library libx.so -Wl,-init,first,-fini,last,--gc-sections <<'EOF'
HIDDEN void first(void) { printf("init "); }
HIDDEN void last(void) { puts("fini"); }
__attribute__((constructor)) static void up(void) { printf("library "); }
__attribute__((destructor)) static void down(void) { printf("library "); }
EOF
compile main.cc <<< 'struct Noisy { Noisy() { printf("built "); } ~Noisy() { printf("destroyed "); } } noisy; int main() {}'
link_cxx main.o -Wl,--no-as-needed libx.so
prints 'init library built destroyed library fini' run
