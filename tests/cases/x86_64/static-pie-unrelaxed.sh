# A static PIE calls through the GOT before it has relocated itself, so --no-relax must not hold there.
# @for kind: static-pie
# @differs on bfd gold lld: their programs crash
compile main.c <<< 'int main(void) { puts("ran"); }'
link main.o -Wl,--no-relax
prints ran run
