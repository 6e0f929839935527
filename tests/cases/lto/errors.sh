# Errors in and around IR fail the link, and leave no temporary files.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
mkdir scratch
export TMPDIR=$PWD/scratch
compile main.c -flto <<< 'int value(void); int main(void) { return value(); }'
compile one.c -flto <<< 'int value(void) { return 1; }'
compile two.c -flto <<< 'int value(void) { return 2; }'
fails link -flto main.o one.o two.o
says value 'one\.o' 'two\.o'
fails link -flto main.o
says 'undefined.*value'
link -flto main.o one.o
prints '' ls scratch

on sluice fails ld main.o
on sluice says 'main.o: .*compiler IR' '-plugin'
on sluice fails ld main.o -plugin ./absent.so
on sluice says 'cannot load the plugin: .*absent.so'
