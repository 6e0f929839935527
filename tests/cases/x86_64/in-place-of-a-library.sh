# A program's __start_X, and a name that its version script puts in V, take the place of a library's.
# @differs on lld gold: they use the library's
echo 'V { global: level; __start_items; };' > versions
library libitems.so -Wl,--version-script=versions <<'EOF'
extern int __start_items[];
__attribute__((section("items"), used)) static int item = 1;
int level = 1;
int *first(void) { return __start_items; }
EOF
compile level.c <<< 'int level = 2;'
compile main.c <<'EOF'
#include <dlfcn.h>
extern int in_version;
__asm__(".symver in_version, level@V");
__attribute__((section("items"), used)) static int item = 40;
int main(void) { printf("%d\n", *(int *)dlsym(0, "__start_items") + in_version); }
EOF
link main.o -L. -Wl,--no-as-needed,--version-script=versions -litems level.o
prints 42 run
