# The path of a file on the command line may start with `=` or $SYSROOT, like that of a folder.
# @differs on lld gold: they take it as it is
mkdir root
compile root/start.c <<< 'int from_root; void _start(void) {}'
for prefix in = '$SYSROOT'; do
    ld --sysroot=root "$prefix/start.o"
    has from_root symbols
done
