# An old .gnu.linkonce section and a group may hold the same definition, in either order.
copy() { printf '.section %s\n.globl shared_value\n.balign 4\nshared_value: .long 7\n' "$1"; }
copy '.gnu.linkonce.d.shared_value, "aw", %progbits' | compile old.s
copy '.data.shared_value, "awG", %progbits, shared_value, comdat' | compile new.s
copy '.data' | compile plain.s
compile main.c <<< 'extern int shared_value; int main(void) { printf("%d\n", shared_value); }'
for objects in 'old.o new.o' 'new.o old.o old.o new.o'; do
    link main.o $objects
    prints 7 run
done
fails link main.o old.o plain.o
says shared_value
