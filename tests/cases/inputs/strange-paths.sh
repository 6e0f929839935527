# Paths, members, sonames and run paths are bytes: they may hold spaces and need not be UTF-8.
# @for spelling: spaces latin1 utf8
case $spelling in
    spaces) name='two  words' ;;
    latin1) name=$'caf\xe9\xff' ;;
    utf8) name='café' ;;
esac
mkdir "$name"
compile "$name/$name.c" <<< 'int member = 40;'
archive "$name/lib$name.a" "$name/$name.o"
library "$name/$name.so" <<< 'int shared = 2;'
compile main.c <<< 'extern int member, shared; int main(void) { printf("%d\n", member + shared); }'
link main.o -L"$name" -l"$name" "$name/$name.so" -Wl,-rpath,"$PWD/$name" -o "$name/$name"
prints 42 run "$name/$name"
fails link main.o "$name/missing.o"
says missing.o
