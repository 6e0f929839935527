# An object that holds both machine code and gcc's IR links as machine code when there is no plugin.
compile main.c -flto -ffat-lto-objects <<< 'int main(void) { puts("native"); }'
link main.o -fno-lto -fno-use-linker-plugin
prints native run
lacks gnu.lto sections
