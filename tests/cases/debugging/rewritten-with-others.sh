# Debug sections can be compressed and indexed under a script, in a partial link, and beside kept relocations.
# @differs on bfd lld gold: they lack some of the options
compile main.c -g -ggnu-pubnames <<< $'int twice(int);\nint main(void) {\n    return twice(21) - 42;\n}'
compile twice.c -g <<< 'int twice(int argument) { return 2 * argument; }'
works() {
    run
    succeeds debug 'break twice' run backtrace
    says 'twice \(argument=21\)' 'main \(\) at main.c:3'
}
all=-Wl,--gdb-index,--compress-debug-sections=zlib

ld -r main.o twice.o --compress-debug-sections=zlib --gdb-index -o both.o
has '\.debug_info .* C ' sections both.o
lacks gdb_index sections both.o
link both.o "$all"
has '\] twice:' readelf --debug-dump=gdb_index a.out
works

link main.o twice.o "$all",--emit-relocs
has '\.rela?\.debug_info' sections
works
fails link main.o twice.o -Wl,--separate-debug-file,--emit-relocs
says emit-relocs

# This script has a section that is loaded after one that is not.
echo 'SECTIONS { .debug_info 0 : { *(.debug_info) } .late : { *(.late) } } INSERT AFTER .data;' > script.ld
compile late.c <<< '__attribute__((section(".late"))) int late = 1;'
link main.o twice.o late.o -T script.ld "$all",--separate-debug-file
lacks '\.debug_' sections
has '\.gdb_index' sections a.out.dbg
works
