# An input that is cut short or rewritten during the link fails it by name. One that is replaced does no harm.
# @differs on bfd lld gold: they make no such promise
# @for change: truncated rewritten replaced
# @differs on gnu-script: it compares with links that do not go through `ld`
compile x.c <<< 'char data[1 << 20] = {1}; void _start(void) {}'
ld x.o -o whole
touch -d yesterday x.o
echo previous > program
# The linker maps x.o and then waits for the pipe, which gives us our moment.
mkfifo script
(
    exec > script
    case $change in
        truncated) truncate -s 5000 x.o ;;
        rewritten) printf other | dd of=x.o bs=1 seek=9000 conv=notrunc status=none ;;
        replaced) cp x.c new && mv new x.o ;;
    esac
    echo '/* nothing */'
) &
if [[ $change == replaced ]]; then
    "$sluice" --threads=1 x.o script -o program
    cmp whole program
else
    fails "$sluice" --threads=1 x.o script -o program
    says 'x\.o: the file changed during the link'
    prints previous cat program
fi
