# --exclude-libs hides what the members of the named archives define.
mkdir lib
for name in one two three; do
    compile "$name.c" -fPIC <<< "int $name = 1;"
    archive "lib/lib$name.a" "$name.o"
done
compile x.c -fPIC <<< 'extern int one, two, three; int sum(void) { return one + two + three; }'
compile main.c <<< 'int sum(void); int main(void) { return sum() != 3; }'
exported() {
    cc -shared x.o -Llib -lone lib/libtwo.a -Wl,--whole-archive -lthree -Wl,--no-whole-archive "$@" -o libx.so &&
        link main.o libx.so && run && exports libx.so
}
prints 'one sum three two' exported
prints 'sum three two' exported -Wl,--exclude-libs=libone.a
prints 'one sum' exported -Wl,--exclude-libs=libtwo.a:libthree.a
prints 'sum two' exported -Xlinker --exclude-libs=libone.a,libthree.a
prints sum exported -Wl,--exclude-libs,ALL
