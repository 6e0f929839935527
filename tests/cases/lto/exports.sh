# The compiler keeps what the output exports, and may drop what it does not.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
compile api.c -O2 -flto -fPIC <<< 'int private(void) { return 1; } int public(void) { return private(); }'
echo 'V1 { global: public; local: *; };' > versions.map
cc -shared -O2 -flto api.o -Wl,--version-script=versions.map -o libapi.so
prints 'public@@V1' exports libapi.so
lacks private symbols libapi.so

compile user.c -fPIC <<< 'int public(void); int user(void) { return public(); }'
archive libapi.a api.o
cc -shared -O2 -flto user.o libapi.a -Wl,--exclude-libs=ALL -o libuser.so
on sluice prints user exports libuser.so

library libcaller.so <<< 'int callback(void); int call(void) { return callback(); }'
compile main.c -O2 -flto <<'END'
int call(void);
int callback(void) { return 5; }
int requested(void) { return 6; }
int unused(void) { return 7; }
int main(void) { printf("%d\n", call()); }
END
link -O2 -flto main.o libcaller.so -Wl,-u,requested
prints 5 run
has requested symbols
lacks unused symbols
link -O2 -flto main.o libcaller.so -rdynamic
has unused exports
