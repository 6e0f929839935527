# Relocations in the CREL format mean what the same ones do as RELA.
# @for compiler: clang
# @differs on bfd gold lld: these versions do not read CREL
# @except arm: there LLVM 19 leaves the program counter's lead out of the addend of a call
# @except riscv64: LLVM 19 refuses the attributes that this clang writes
cat > main.c <<< '#include <stdio.h>
    extern int table[]; int *pointers[] = { table + 2, table - 100000, table + 1 }; __thread int mine = 4;
    int main(void) { printf("%d %d %s\n", *pointers[0] + *pointers[2], mine, "text" + 1); }'
compile table.c <<< 'int table[] = { 1, 20, 300 };'
cc -S -gdwarf-4 -O1 -fPIE main.c
assemble() { llvm-mc-19 --filetype=obj --triple="$(cc -dumpmachine)" "$@" main.s -o main.o; }
assemble
link main.o table.o -o usual
assemble --crel
has '\.crel\.text' sections main.o
link main.o table.o
prints '320 4 ext' run
cmp usual a.out
