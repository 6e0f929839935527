# --dynamic-linker names the loader, and --no-dynamic-linker leaves it out.
compile main.c <<< 'int main(void) { puts("ran"); }'
link main.o
path=$(segments | sed -n 's/.*interpreter: \(.*\)\]/\1/p')
[[ -e $path ]] || path=/usr/$triple$path
cp "$path" loader
mkdir foreign
mv loader foreign/
link main.o -Wl,--dynamic-linker=foreign/loader
has 'interpreter: foreign/loader' segments
prints ran run
link main.o -Wl,--no-dynamic-linker
lacks INTERP segments
prints ran run foreign/loader ./a.out
