# Without the compiler's start files, the linker defines __dso_handle, which C++ destructors are registered under.
# @differs on bfd gold: they leave it undefined
compile plugin.cc -fPIC <<< 'struct Noisy { ~Noisy() { puts("destroyed"); } } noisy;'
cxx -shared -nostartfiles plugin.o -o plugin.so
lacks __dso_handle nm -D plugin.so
compile main.c <<< 'extern char __dso_handle; int main(void) { return !&__dso_handle; }'
link main.o -Wl,--no-as-needed ./plugin.so
prints destroyed run
