# -Bgroup marks a library, which then has to be complete. -z unique marks one as loadable only once.
# @differs on lld gold: they lack -z unique
library libx.so -Wl,-Bgroup,-z,unique <<< 'int x;'
has 'FLAGS_1.*GROUP' dynamic libx.so
has 'GNU_FLAGS_1.*UNIQUE' dynamic libx.so
compile main.c <<< 'extern int x; int main(void) { return x; }' -fPIC
link main.o libx.so
run
fails cc -shared main.o -Wl,-Bgroup -o incomplete.so
