# An input that is missing, a folder, or no object, archive or script is an error that names it.
compile start.c <<< 'void _start(void) {}'
mkdir folder.o
printf '\x00\x01\x02\xff' > binary.o
echo 'Some prose, not a script.' > prose.o
echo 'INPUT(absent.o)' > script.ld
echo 'GROUP(start.o' > unclosed.ld
for input in absent.o folder.o binary.o prose.o unclosed.ld -labsent; do
    fails ld start.o "$input"
    says "$input"
    on sluice says '^sluice: error: '
done
fails ld start.o script.ld
says 'absent\.o'
fails ld start.o -o absent/program
says absent/program
fails ld
says 'no input files'
