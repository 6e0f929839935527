# A link that is interrupted or killed at any of its calls that touch the output leaves the previous file or the
# new one, whole. Unless it is killed outright, it also leaves no other file and gives back the jobserver's tokens.
# @differs on bfd lld gold: they make no such promise
# @for signal: INT TERM KILL
# @for files: unnamed named
# @differs on gnu-script: it compares with links that do not go through `ld`
compile x.c <<< 'char data[3 << 20] = {1}; void _start(void) {}'
ld x.o -o whole
echo previous > previous
mkdir out
mkfifo jobs
exec 5<> jobs
for call in fallocate:1 pwrite64:1 pwrite64:3 linkat:2 /^rename:1; do
    cp previous out/program
    [[ $files == unnamed || $call != linkat* ]] || continue
    printf +++ >&5
    faults=(-e inject="${call%:*}:signal=$signal:when=${call#*:}")
    # Refusing to open the folder makes this look like a file system without unnamed files.
    [[ $files == unnamed ]] || faults+=(-e inject=open:error=EOPNOTSUPP:when=1)
    status=0
    MAKEFLAGS='-j4 --jobserver-auth=5,5' env --default-signal=INT strace -f -o /dev/null "${faults[@]}" \
        "$sluice" --threads=4 x.o -o out/program 2> /dev/null || status=$?
    holds "status == 128 + $(kill -l "$signal")"
    cmp -s previous out/program || cmp whole out/program
    printf '\n' >&5
    read -r -u 5 tokens
    [[ $signal == KILL ]] || prints +++ echo "$tokens"
    [[ $signal == KILL && ($files == named || $call == *rename*) ]] || prints program ls -A out
    rm -f out/.sluice-*
done
