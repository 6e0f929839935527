# Versions that IR gives its symbols survive.
# @differs on lld: it cannot read GCC's IR
compile api.c -O2 -flto -fPIC <<'END'
__attribute__((symver("value@V1"))) int old(void) { return 1; }
__attribute__((symver("value@@V2"))) int new(void) { return 2; }
END
echo 'V1 { global: value; local: *; }; V2 { global: value; } V1;' > versions.map
cc -shared -O2 -flto api.o -Wl,--version-script=versions.map -o libapi.so
has 'value@V1' exports libapi.so
has 'value@@V2' exports libapi.so
