# The built-in dynamic lists leave a library's variables, operators new and delete, or type information replaceable.
# @differs on lld: it lacks them
compile x.cc -fPIC <<'EOF'
#include <typeinfo>
struct Type { virtual void key(); };
void Type::key() {}
int variable;
int function() { return variable; }
void *operator new(size_t) { return (void *)&typeid(Type); }
void operator delete(void *) noexcept {}
int use() { delete new char; return function(); }
EOF
replaceable() { relocations libx.so | awk '$5 ~ /^(variable|_Z8functionv|_Znw[jm]|_ZT[IS]4Type)$/ { print $5 }' | sed s/_Znwj/_Znwm/ | sort -u | xargs; }
with() { cxx -shared x.o "$@" -o libx.so && replaceable; }
prints '_ZTI4Type _ZTS4Type variable' with -Wl,--dynamic-list-data
prints _Znwm with -Wl,--dynamic-list-cpp-new
prints '_ZTI4Type _ZTS4Type' with -Wl,--dynamic-list-cpp-typeinfo
prints _Znwm with -Wl,-Bsymbolic-functions,--dynamic-list-cpp-new

library libreads.so <<< '#include <dlfcn.h>
int has(char *name) { return !!dlsym(RTLD_DEFAULT, name); }'
compile main.c <<< 'int data, has(char *); int main(void) { printf("%d%d\n", has("data"), has("main")); }'
link main.o libreads.so -Wl,--dynamic-list-data
prints 10 run
