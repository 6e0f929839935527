# A pointer in a read-only input section is no text relocation if its output section is writable.
compile fixed.s <<< '.section hooks, "a"; .dc.a main'
compile open.s <<< '.section hooks, "aw"; .dc.a main'
compile main.c <<< 'int main(void) {}'
silently link main.o fixed.o open.o -Wl,-z,text
run
