# --just-symbols counts an object's symbols from the addresses that a script gave its sections.
# @for kind: no-pie
compile table.s <<< '.data; .skip 8; .globl entry; entry: .long 0'
echo 'SECTIONS { .data 0x5000 : { *(.data) } }' > script.ld
ld -r -T script.ld table.o -o placed.o
compile main.c <<< 'extern char entry[]; char *pointer = entry; int main(void) { printf("%p\n", pointer); }'
link main.o -Wl,--just-symbols=placed.o
prints 0x5008 run
