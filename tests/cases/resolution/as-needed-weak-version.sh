# A weak reference to a library that --as-needed drops leaves no version requirement behind.
echo 'V1 { optional; };' > versions
library libweak.so -Wl,--version-script=versions <<< 'void optional(void) {}'
compile main.c <<< 'WEAK void optional(void); int main(void) { return optional != 0; }'
link main.o -Wl,--as-needed libweak.so
lacks libweak readelf -dV a.out
run
