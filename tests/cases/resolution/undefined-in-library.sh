# A name that a shared library needs and nothing defines fails the link of a program, unless it is allowed.
compile needy.c -fPIC <<< 'int absent(void); int needy(void) { return absent(); }'
ld -shared needy.o -o libneedy.so
compile main.c -fPIC <<< 'int needy(void); int main(void) { return needy(); }'
fails link main.o libneedy.so
says absent
link main.o libneedy.so -Wl,--allow-shlib-undefined
link main.o libneedy.so -Wl,--unresolved-symbols=ignore-in-shared-libs
link main.o libneedy.so -Wl,--unresolved-symbols=ignore-all
fails link main.o libneedy.so -Wl,--unresolved-symbols=ignore-in-object-files
ld -shared main.o libneedy.so
fails ld -shared main.o libneedy.so --no-allow-shlib-undefined
