# A link that cannot write all its output fails with a message and leaves the previous file.
# @differs on bfd lld gold: they delete the previous output
compile x.c <<< 'char data[4 << 20] = {1}; void _start(void) {}'
mkdir out
echo previous > out/program
limited() (trap '' XFSZ && ulimit -f 1024 && "$@")
fails limited ld x.o -o out/program
says out/program
prints program ls -A out
prints previous cat out/program
