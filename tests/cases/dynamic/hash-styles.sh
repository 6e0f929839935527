# The loader finds every export, and no other name, through either hash table.
# @for style: sysv gnu both
# @for count: 0 1 3000
# @for compiler: gcc musl
seq -f 'int name%g = __LINE__;' "$count" | library libx.so -Wl,--hash-style="$style"
compile main.c -Dcount="$count" <<'EOF'
#include <dlfcn.h>
int main(void) {
    void *library = dlopen("./libx.so", RTLD_NOW);
    assert(library);
    for (int i = 1; i <= count + 100; i++) {
        char name[20];
        sprintf(name, "name%d", i);
        int *found = dlsym(library, name);
        assert(i <= count ? *found == i : !found);
    }
}
EOF
link main.o -Wl,--hash-style="$style"
run
if [[ $style == gnu ]]; then lacks '\(HASH' dynamic libx.so; else has '\(HASH' dynamic libx.so; fi
if [[ $style == sysv ]]; then lacks GNU_HASH dynamic libx.so; else has GNU_HASH dynamic libx.so; fi
