# A full disk fails the link with a message, and leaves the previous file and nothing else.
# @differs on bfd lld gold: they delete the previous output
compile x.c <<< 'char data[4 << 20] = {1}; void _start(void) {}'
mkdir out
fails unshare --map-root-user --mount sh -c '
    mount -t tmpfs -o size=1m small out && echo previous > out/program || exit 2
    "$0" x.o -o out/program; status=$?
    ls -A out > left && cp out/program kept && exit $status' "$sluice"
says 'out/program: .*No space left on device'
prints program cat left
prints previous cat kept
fails ld x.o -o /dev/full
says '/dev/full: .*No space left on device'
