# -rpath values are joined in order, without repeats, as DT_RUNPATH or with --disable-new-dtags DT_RPATH.
mkdir lib
library lib/libx.so <<< 'int x = 42;'
compile main.c <<< 'extern int x; int main(void) { printf("%d\n", x); }'
link main.o lib/libx.so '-Wl,-rpath,/first,-rpath=$ORIGIN/lib,-rpath,/first,--enable-new-dtags'
on sluice,bfd has 'RUNPATH.*\[/first:\$ORIGIN/lib\]' dynamic
prints 42 run
link main.o lib/libx.so '-Wl,-R,lib,--disable-new-dtags'
has 'RPATH.*\[lib\]' dynamic
lacks RUNPATH dynamic
prints 42 run
