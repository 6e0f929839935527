# A search passes over a library for another machine, and names it if there is no other.
# @for suffix: a so
mkdir foreign ours
clang --target=i386-linux-gnu -fPIC -c -x c - -o theirs.o <<< 'int value(void) { return 1; }'
if [[ $suffix == a ]]; then archive foreign/libvalue.a theirs.o; else ld.bfd -m elf_i386 -shared theirs.o -o foreign/libvalue.so; fi
compile value.c <<< 'int value(void) { return 2; }'
archive ours/libvalue.a value.o
compile main.c <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
link main.o -Lforeign -Lours -lvalue
prints 2 run
fails link main.o -Lforeign -lvalue
says "foreign/libvalue\.$suffix" incompatible
