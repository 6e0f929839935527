# --gdb-index makes no index where it could not make a whole one, and names a file that it cannot read.
# @differs on bfd lld gold: they lack the option, or index what they can
echo 'int main(void) { return 0; }' | compile main.c
silently link main.o -Wl,--gdb-index,--strip-debug
lacks gdb_index sections

echo 'int main(void) { return 0; }' | compile split.c -g -gsplit-dwarf
objcopy -R .debug_gnu_pubnames -R .debug_gnu_pubtypes split.o
succeeds link split.o -Wl,--gdb-index
says 'warning: split.o.*ignoring --gdb-index' ggnu-pubnames
lacks gdb_index sections
run

compile damaged.s <<< $'.section .debug_info,"",%progbits\n.long 1000\n.short 4'
fails link split.o damaged.o -Wl,--gdb-index
says 'damaged.o:\(.debug_info\+0x0\): malformed'
