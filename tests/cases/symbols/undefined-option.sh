# -u and --require-defined take a member and keep it from collection; only the second needs it to exist.
# @differs on lld gold: they lack --require-defined
for name in one two three; do compile "$name.c" <<< "int $name = 1;"; done
archive lib.a one.o two.o three.o
compile main.c <<< 'int main(void) { return 0; }'
link main.o lib.a -Wl,-u,one,--require-defined=two,--undefined=nowhere,--gc-sections
run
has 'D one' symbols
has 'D two' symbols
lacks three symbols
fails link main.o lib.a -Wl,--require-defined=nowhere
says nowhere
