# --out-implib lists a program's global symbols at their addresses, so that code linked against it can call them.
# @for kind: no-pie
# @differs on lld gold: they have no such option
compile host.c -ffunction-sections <<'EOF'
#include <dlfcn.h>
int counter = 40;
static int secret = 2;
int service(void) { return counter + secret++; }
int main(void) { printf("%d\n", ((int (*)(void))dlsym(dlopen("./libguest.so", RTLD_NOW), "guest"))()); }
EOF
link host.o -Wl,--out-implib=host.lib
has "^0*$(address service | sed 's/0x0*//') A service$" symbols host.lib
lacks 'secret|printf' symbols host.lib
library libguest.so host.lib -nostdlib -Wl,-Bsymbolic <<< 'int service(void), (*volatile call)(void) = service; int guest(void) { return call(); }'
on sluice prints 42 run
compile none.s <<< nop
fails ld -e 0 none.o --out-implib=none.lib -o none
