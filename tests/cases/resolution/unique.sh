# A STB_GNU_UNIQUE symbol keeps its binding, so that libraries opened apart from each other share it.
for name in one two; do
    compile "$name.cc" -fPIC <<< "inline int count; extern \"C\" int bump() { return ++count; }"
    cc -shared "$name.o" -o "$name.so"
done
has 'UNIQUE .* count' readelf -W --dyn-syms one.so
on sluice,bfd has 'OS/ABI: +UNIX - GNU' readelf -h one.so
compile main.c <<'EOF'
#include <dlfcn.h>
int bump(const char *name) { return ((int (*)(void))dlsym(dlopen(name, RTLD_NOW | RTLD_LOCAL), "bump"))(); }
int main(void) { bump("./one.so"); printf("%d\n", bump("./two.so")); }
EOF
link main.o
prints 2 run
