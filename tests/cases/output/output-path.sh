# A symbolic link at the output's path is replaced, /dev/null is not, and an input is never overwritten.
# @differs on lld gold: they overwrite an input
compile main.c <<< 'int main(void) { puts("ran"); }'
echo precious > target
ln -s target a.out
link main.o
prints precious cat target
prints 'regular file' stat -c %F a.out
prints ran run

link main.o -o /dev/null
prints 'character special file' stat -c %F /dev/null

compile x.c <<< 'void _start(void) {}'
cp x.o before.o
fails ld x.o -o ./x.o
says 'x\.o'
on sluice fails ld x.o -Map=x.o
cmp before.o x.o
