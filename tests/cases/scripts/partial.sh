# With -r a script joins sections and defines symbols, and leaves groups and relocations for the final link.
source "$harness_folder/scripts.sh"
compile a.c -ffunction-sections <<< '__attribute__((section("list.2"))) int two = 2; int get(void) { return two; }'
compile main.cc -ffunction-sections <<'END'
#include <stdio.h>
__attribute__((section("list.1"))) int one = 1;
extern "C" int get(), list_start[], list_end[];
inline int twice(int value) { return 2 * value; }
int main() { printf("%d %d %d %d", list_start[0], list_start[1], int(list_end - list_start), twice(get())); }
END
echo 'SECTIONS { .text 0 : { *(.text .text.*) } list : { list_start = .; *(SORT(list.*)) list_end = .; } }' > module.ld
ld -r -T module.ld a.o main.o -o joined.o
lacks 'list\.1|\.text\.get' sections joined.o
has '\.text\._Z5twicei' sections joined.o
link_cxx joined.o
prints '1 2 2 4' run
