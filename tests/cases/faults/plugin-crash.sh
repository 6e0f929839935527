# A plugin that aborts or crashes fails the link with a message, and the previous output stays.
# @differs on bfd lld gold: they die with it
# @for signal: ABRT SEGV
compile x.c -flto <<< 'void _start(void) {}'
mkdir foreign
gcc -shared -fPIC -o foreign/plugin.so -xc - <<< "#include <signal.h>
int onload(void) { return raise(SIG$signal); }"
mkdir out
echo previous > out/program
fails "$sluice" -plugin foreign/plugin.so x.o -o out/program
says 'plugin has crashed'
prints program ls -A out
prints previous cat out/program
