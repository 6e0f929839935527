# A dependency file names every file that the link read, in a form that make understands.
compile main.c <<< 'int value(void); int main(void) { return value(); }'
compile value.c <<< 'int value(void) { return 0; }'
archive libvalue.a value.o
echo 'INPUT(-lvalue)' > wrapper.ld
echo '{ global: main; };' > versions.map
link main.o wrapper.ld -L. -Wl,--version-script=versions.map,--dependency-file=rules.d
has '^a.out:' cat rules.d
for file in main.o wrapper.ld libvalue.a versions.map libc.so.6; do has "$file:$" cat rules.d; done

is_stale_after_touching() {
    printf 'include rules.d\na.out: ; @echo stale\n' > Makefile
    lacks stale make a.out
    touch -d '1 hour' "$1"
    has stale make a.out
    touch -d '1 hour ago' "$1"
}
is_stale_after_touching libvalue.a

odd='a b#$(c):d.o'
cp value.o "$odd"
link main.o "$odd" -Wl,--dependency-file=rules.d
on sluice is_stale_after_touching "$odd"

ar rcsT thin.a value.o
link main.o thin.a -Wl,--dependency-file=rules.d
on sluice is_stale_after_touching value.o

cp value.o 'a;b.o'
on sluice fails link main.o 'a;b.o' -Wl,--dependency-file=rules.d
on sluice says 'cannot express'
fails link main.o value.o -Wl,--dependency-file=absent/rules.d
