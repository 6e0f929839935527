# A library's initialised data beats a common, in either order; its function or weak data does not.
# @differs on lld gold: the common always wins
library libdata.so <<< 'int value = 42;'
library libweak.so <<< 'WEAK int value = 42;'
library libcode.so <<< 'int value(void) { return 42; }'
compile main.c -fcommon <<< 'int value; int main(void) { printf("%d\n", value); }'
sees() { link -L. -Wl,--no-as-needed "${@:2}" && prints "$1" run; }
sees 42 main.o -ldata
sees 42 -ldata main.o
sees 0 main.o -lweak
sees 0 main.o -lcode
