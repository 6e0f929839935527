# An empty section lies inside the file, or `strip` refuses to touch it.
compile zero.c -fPIC <<< 'int zero;'
cc -shared -nostdlib zero.o -o libzero.so
silently strip libzero.so
