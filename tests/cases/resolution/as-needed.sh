# Under --as-needed a library is needed only if it supplies a strong reference made before it.
library libused.so <<< 'int used;'
library libunused.so <<< 'int unused;'
library libweak.so <<< 'int optional = 1;'
library libsame.so <<< 'int used;'
compile main.c -fPIC <<< 'extern int used; extern WEAK int optional; int main(void) { printf("%d\n", used + !!&optional); }'
link main.o -L. -Wl,--as-needed -lunused -lweak -lused -lsame
prints 'libused.so libc.so.6' needed
prints 0 run
link main.o -L. -Wl,--no-as-needed -lunused -lweak -lused -lsame
prints 'libunused.so libweak.so libused.so libsame.so libc.so.6' needed
prints 1 run
