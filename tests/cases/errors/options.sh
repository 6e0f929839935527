# An unknown option, or a bad value, is an error that names it.
compile start.c <<< 'void _start(void) {}'
for option in --no-such-option --hash-style=nonsense -melf_nonsense; do
    fails ld start.o "$option"
    says 'no-such-option|nonsense'
done
fails ld start.o --pop-state
fails ld start.o --end-group
lacks a.out ls
