# --whole-archive takes every member, in order, until --no-whole-archive.
for name in one two three; do
    compile "$name.c" <<< "__attribute__((constructor)) static void start(void) { printf(\"$name \"); }"
done
archive whole.a two.o one.o
archive lazy.a three.o
compile main.c <<< 'int main(void) { puts("main"); }'
link main.o -Wl,--whole-archive whole.a -Wl,--no-whole-archive lazy.a
prints 'two one main' run
