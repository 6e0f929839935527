# A library's reference makes an --as-needed library needed, unless the first already lists it.
# @differs on lld gold: only references from objects count
library libbase.so <<< 'int base = 42;'
library libsilent.so <<< 'extern int base; int get(void) { return base; }'
library liblisting.so libbase.so <<< 'extern int base; int get(void) { return base; }'
compile main.c <<< 'int get(void); int main(void) { printf("%d\n", get()); }'
link main.o -L. -Wl,--as-needed -lsilent -lbase
prints 'libsilent.so libbase.so libc.so.6' needed
prints 42 run
link main.o -L. -Wl,--as-needed -llisting -lbase
prints 'liblisting.so libc.so.6' needed
prints 42 run
