# Symbol and section names are bytes of any length.
long=$(head -c 70000 /dev/zero | tr '\0' n)
printf '.section "s\xff","aw"\n.globl "v\xfe", %s\n"v\xfe": .long 40\n%s: .long 2\n' "$long" "$long" | compile names.s
printf '.data\n.globl table\ntable: .dc.a "v\xfe", %s\n' "$long" | compile table.s
archive lib.a names.o
cc -shared table.o lib.a -o libnames.so
compile main.c -fPIC <<< 'extern int *table[]; int main(void) { printf("%d\n", *table[0] + *table[1]); }'
link main.o -L. -lnames
prints 42 run
