# Options add program headers and dynamic tags for later tools to fill, or leave out what a system does not read.
# @for layout: usual script
# @differs on bfd gold lld: no other linker has all of these
compile main.c <<< 'int main(void) { puts("ran"); }'
options=(-Wl,-O1)
[[ $layout == usual ]] || options+=(-Wl,--sort-section=name)
link main.o "${options[@]}"
size=$(section .dynamic size)
link main.o "${options[@]}" -Wl,--spare-program-headers=3,--spare-dynamic-tags=4,-z,nognustack
prints ran run
prints 3 grep -c '^ *NULL ' <(segments)
lacks GNU_STACK segments
holds "$(section .dynamic size) == $size + 4 * 2 * $word"

# eu-elflint rightly says that no loader can search this.
SLUICE_TEST_AUDITS=repeat library libunhashed.so "${options[@]}" -Wl,--hash-style=none <<< 'int value;'
lacks HASH dynamic libunhashed.so
fails link main.o -Wl,--spare-program-headers=100000
says 'a number below 65536'
