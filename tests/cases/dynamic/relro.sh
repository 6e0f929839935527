# What only the loader writes is read-only afterwards, unless -z norelro; that survives strip and objcopy.
# @for kind: static static-pie no-pie pie shared
compile main.c -fPIC <<'EOF'
#include <unistd.h>
int data = 1;
int *const pointer = &data;
SECTION(".init_array") void *entry = getpid;
int writable(const void *place) {
    int ends[2];
    assert(pipe(ends) == 0 && write(ends[1], place, 1) == 1);
    return read(ends[0], (void *)place, 1) == 1;
}
int main(void) { printf("%d %d %d\n", writable(&data), writable(&pointer), writable(&entry)); }
EOF
for binding in lazy now; do
    link main.o -Wl,-z,relro,-z,"$binding"
    prints '1 0 0' run
    silently objcopy "$output"
    prints '1 0 0' run
    silently strip "$output"
    prints '1 0 0' run
done
link main.o -Wl,-z,norelro
lacks GNU_RELRO segments
prints '1 1 1' run
