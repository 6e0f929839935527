# A library opened at run time calls back into a program linked with --export-dynamic.
# @for compiler: gcc musl
# @for kind: no-pie pie
library plugin.so <<< 'extern int base; int twice(int); int answer(void) { return twice(base); }'
compile main.c <<'EOF'
#include <dlfcn.h>
int base = 21;
int twice(int x) { return 2 * x; }
int main(void) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    printf("%d\n", plugin ? ((int (*)(void))dlsym(plugin, "answer"))() : -1);
}
EOF
link main.o -rdynamic
prints 42 run
link main.o
prints -1 run
