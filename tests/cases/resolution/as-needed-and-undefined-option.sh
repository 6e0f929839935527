# -u does not make a library needed.
library libx.so <<< 'int value;'
compile main.c <<< 'int main(void) {}'
link main.o -Wl,--as-needed,-u,value libx.so
lacks libx needed
