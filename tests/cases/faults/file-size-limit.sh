# A limit on file size fails the link with a message, not a signal, and leaves the previous file.
# @differs on bfd lld gold: they die of SIGXFSZ
compile x.c <<< 'char data[4 << 20] = {1}; void _start(void) {}'
mkdir out
echo previous > out/program
limited() (ulimit -f 1024 && "$@")
fails limited "$sluice" x.o -o out/program
says 'out/program: .*File too large'
prints program ls -A out
prints previous cat out/program
