# A library opened at run time finds its global, hidden and static thread-local variables.
# @for compiler: gcc musl
# @for dialect: traditional descriptors
flag=tls_$dialect
compile plugin.c -O2 -fPIC "${!flag}" <<'EOF'
__thread int global = 10;
HIDDEN __thread int hidden __attribute__((tls_model("global-dynamic"))) = 20;
static __thread int one = 4, two = 3;
static __thread char large[100000];
int sum(void) { return ++global + ++hidden + ++one + ++two + ++large[99999]; }
EOF
cc -shared plugin.o -o plugin.so
lacks STATIC_TLS dynamic plugin.so
compile main.c <<'EOF'
#include <dlfcn.h>
int main(void) { printf("%d\n", ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_LAZY), "sum"))()); }
EOF
link main.o
prints 42 run
