# --require-defined accepts a name with its default version.
compile value.c -fPIC <<< 'int value_1 = 1; __asm__(".symver value_1, value@@V1");'
echo 'V1 { value; };' > versions
cc -shared value.o -Wl,--version-script=versions,--require-defined=value@@V1 -o libvalue.so
