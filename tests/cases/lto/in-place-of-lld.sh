# clang names no plugin to a linker that it takes for lld. Sluice then loads the one that came with that clang.
# @for compiler: clang
# @for mode: full thin
# @only x86_64: the choice of the plugin does not depend on the machine
# @differs on bfd gold lld: this runs Sluice itself, as clang's own child
compile value.c -O1 -flto=$mode <<< 'int value(void) { return 42; }'
compile main.c -O1 -flto=$mode <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
mkdir bin
ln -s "$sluice" bin/ld.lld
lacks LLVMgold bash -c "clang -### -flto=$mode -fuse-ld=lld -Bbin main.o 2>&1"
clang -O2 -flto=$mode -fuse-ld=lld -Bbin main.o value.o
prints 42 run
