# foo@V1 and foo@@V1 are one name to the loader, so they cannot be two definitions.
echo 'V1 { foo; };' > versions
compile x.c -fPIC <<< 'int a, b; __asm__(".symver a, foo@V1\n.symver b, foo@@V1");'
fails cc -shared x.o -Wl,--version-script=versions
says foo
