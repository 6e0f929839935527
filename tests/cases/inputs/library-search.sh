# -l takes the first folder that has the library, and there prefers the shared one unless -Bstatic holds.
mkdir first second
compile first.c <<< 'const char *which = "first archive";'
compile second.c <<< 'const char *which = "second archive";'
archive first/libx.a first.o
archive second/libx.a second.o
library second/libx.so <<< 'const char *which = "second library";'
cp second/libx.so .
compile main.c <<< 'extern const char *which; int main(void) { puts(which); }'
finds() { link main.o "${@:2}" && prints "$1" run; }
finds 'first archive' -Lfirst -Lsecond -lx
finds 'second library' -Lmissing -Lsecond -Lfirst -lx
finds 'second library' -Wl,-lx,-L,second
finds 'second archive' -Lsecond -Wl,-Bstatic -lx -Wl,-Bdynamic
finds 'second library' -Lsecond -Wl,-Bstatic,-Bdynamic -lx
finds 'second archive' -Lsecond -l:libx.a
finds 'second archive' -Wl,--library-path=second,-dn,--library=x,-dy
fails link main.o -Wl,-Bstatic second/libx.so -Wl,-Bdynamic
says 'libx\.so'
