# Debug data split off by objcopy still matches the stripped program.
compile main.c -g <<< $'int main(void) {\n    int local = 42;\n    return local - 42;\n}'
link main.o -Wl,--build-id
silently objcopy --only-keep-debug a.out a.debug
silently objcopy --strip-all --add-gnu-debuglink=a.debug a.out
succeeds debug 'break main.c:3' run 'print local'
says '\$1 = 42'
