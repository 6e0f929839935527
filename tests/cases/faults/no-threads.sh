# If no thread can be started, the link carries on alone and gives the same file.
# @differs on bfd lld gold: they make no such promise
# @differs on gnu-script: it compares with links that do not go through `ld`
compile x.c <<< 'char data[8 << 20] = {1}; void _start(void) {}'
ld x.o -o whole
silently strace -f -o calls -e inject=clone,clone3:error=EAGAIN "$sluice" --threads=8 x.o -o alone
has 'clone.*INJECTED' cat calls
cmp whole alone
