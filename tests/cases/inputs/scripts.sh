# A text file among the inputs is a script, whose INPUT, GROUP and AS_NEEDED name further inputs.
mkdir lib
compile a1.c <<< 'int b(void); int a1(void) { return b(); }'
compile a2.c <<< 'int a2(void) { return 40; }'
compile b.c <<< 'int a2(void); int b(void) { return a2(); }'
compile 'two words.c' <<< 'int two = 2;'
archive lib/liba.a a1.o a2.o
archive lib/libb.a b.o
library libused.so <<< 'int used;'
library libunused.so <<< 'int unused;'
library libalways.so <<< 'int always;'
cat > lib/libouter.so <<EOF
/* A comment
   of two lines. */
OUTPUT_FORMAT($(objdump -f b.o | awk '/file format/ { print $NF }'))
INPUT("two words.o" , inner.ld)
GROUP ( liba.a -lb AS_NEEDED ( libused.so libunused.so ) )
EOF
echo 'INPUT(-lalways)' > lib/inner.ld
compile main.c <<< 'extern int two, used; int a1(void); int main(void) { printf("%d\n", a1() + two + used); }'
link main.o -Wl,--no-as-needed -Llib -L. -louter
prints 42 run
prints 'libalways.so libused.so libc.so.6' needed
