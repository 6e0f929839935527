# --no-gnu-unique makes unique symbols ordinary ones, so that their library can be unloaded.
# @differs on bfd: it lacks the option
compile x.cc -fPIC <<< 'inline int &one() { static int value; return value; } int &get() { return one(); }'
compile main.c <<'EOF'
#include <dlfcn.h>
int main(void) { dlclose(dlopen("libx.so", RTLD_NOW)); printf("%d\n", !!dlopen("libx.so", RTLD_NOW | RTLD_NOLOAD)); }
EOF
link main.o
cxx -shared x.o -o libx.so
prints 1 run
cxx -shared x.o -Wl,--no-gnu-unique -o libx.so
prints 0 run
