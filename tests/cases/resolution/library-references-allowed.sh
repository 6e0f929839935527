# Options decide whether a shared library among the inputs may leave a name undefined.
library libuser.so <<< 'int absent(void); int use(void) { return absent(); } int fine(void) { return 0; }'
compile main.c -fPIC <<< 'int fine(void); int main(void) { return fine(); }'
fails link main.o libuser.so
for option in allow-shlib-undefined unresolved-symbols=ignore-all unresolved-symbols=ignore-in-shared-libs; do
    link main.o libuser.so -Wl,--$option
    run
done
fails cc -shared main.o libuser.so -Wl,--no-allow-shlib-undefined -o libmain.so
