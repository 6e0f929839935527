# -r joins GCC's IR without a plugin, but not with machine code. IR that the plugin declines is no part of an archive's index.
# @differs on lld gold: they cannot read GCC's IR
compile main.c -O2 -flto <<< 'int answer(void); int main(void) { printf("%d\n", answer()); }'
compile answer.c -O2 -flto <<< 'int answer(void) { return 42; }'
compile empty.c < /dev/null
compile native.c <<< 'int native = 1;'
clang -flto -c native.c -o foreign.o
ar rcS foreign.a foreign.o
ld -r main.o answer.o empty.o -o joined.o
link -O2 -flto joined.o
prints 42 run
lacks ' answer$' symbols
on sluice link -O2 -flto joined.o foreign.a
on sluice prints 42 run
on sluice refuses 'joins the machine code of native.o' -r main.o native.o -o lossy.o
cc -r -flto -frandom-seed=1 main.o answer.o empty.o -o joined.o
link -O2 -flto joined.o
on sluice lacks ' answer$' symbols
