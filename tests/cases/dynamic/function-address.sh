# A PLT entry stands for a function in other modules only if the program takes its address directly.
# @for kind: no-pie pie
library libx.so <<'EOF'
void called(void) {}
void taken(void) {}
void *called_address(void) { return called; }
void *taken_address(void) { return taken; }
EOF
compile pic.c -fPIC -fno-plt <<< 'void taken(void); void *from_pic(void) { taken(); return taken; }'
compile main.c <<'EOF'
#include <dlfcn.h>
void called(void), taken(void), *called_address(void), *taken_address(void), *from_pic(void);
void *const from_data = taken;
int main(void) {
    called();
    taken();
    assert(ADDRESS(taken) == ADDRESS(taken_address()) && from_data == taken_address() && from_pic() == from_data);
    Dl_info place;
    dladdr(called_address(), &place);
    puts(strrchr(place.dli_fname, '/'));
}
EOF
link main.o pic.o libx.so
prints /libx.so run
has ': 0+ .* UND called$' readelf -W --dyn-syms a.out
