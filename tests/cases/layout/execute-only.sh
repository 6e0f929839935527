# --execute-only takes the permission to read from code, and from nothing else.
# @for layout: usual script
# @only x86_64 aarch64: the others' start files keep data in their code
# @differs on bfd gold lld: GNU linkers lack it, and lld has it only for Arm
compile main.c <<< 'int main(void) { puts("ran"); }'
options=(-Wl,--execute-only)
[[ $layout == usual ]] || options+=(-Wl,--sort-section=name)
link main.o "${options[@]}"
has 'LOAD .*0x[0-9a-f]+ +E ' segments
lacks 'R E' segments
# An emulator has to read what it runs.
[[ $machine != x86_64 ]] || prints ran run
