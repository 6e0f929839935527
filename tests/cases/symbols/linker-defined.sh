# The linker defines the bounds of the image and of its parts.
# @for kind: static static-pie no-pie pie
compile main.c <<'EOF'
#include <elf.h>
extern char __ehdr_start[], __executable_start[], etext[], _etext[], __etext[], edata[], _edata[];
extern char __bss_start[], end[], _end[];
extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
extern void (*__preinit_array_start[])(void), (*__preinit_array_end[])(void);
int data = 1, zeroed[100];
__attribute__((constructor)) static void start(void) {}
int main(void) {
    assert(!memcmp(__ehdr_start, ELFMAG, SELFMAG));
    assert(ADDRESS(__executable_start) == ADDRESS(__ehdr_start));
    assert(ADDRESS(main) < ADDRESS(etext) && ADDRESS(etext) <= ADDRESS(&data));
    assert(ADDRESS(etext) == ADDRESS(_etext) && ADDRESS(edata) == ADDRESS(_edata) && ADDRESS(end) == ADDRESS(_end));
    assert(ADDRESS(&data) < ADDRESS(edata) && ADDRESS(edata) <= ADDRESS(__bss_start));
    assert(ADDRESS(__bss_start) <= ADDRESS(zeroed) && ADDRESS(zeroed + 100) <= ADDRESS(end));
    assert(ADDRESS(__preinit_array_end) - ADDRESS(__preinit_array_start) <= sizeof(void *));
    int found = 0;
    for (void (**entry)(void) = __init_array_start; entry < __init_array_end; entry++) found += *entry == start;
    assert(found == 1);
}
EOF
link main.o
run
