# --separate-debug-file leaves a stripped program, and a file that gdb finds by its name and checksum or by the build id.
# @for kind: no-pie pie
# @for extra: --build-id --build-id=none --build-id,--gdb-index,--compress-debug-sections=zlib
# @differs on bfd lld gold: it lacks the option
compile main.c -g <<< $'int main(void) {\n    int local = 42;\n    return local - 42;\n}'
link main.o -Wl,--separate-debug-file,"$extra"
run
lacks '\.debug_|\.symtab|gdb_index' sections
has '\.text +NOBITS' sections a.out.dbg
has ' T main' symbols a.out.dbg
succeeds debug 'break main.c:3' run 'print local'
says '\$1 = 42'
# gzip ends its output with the same checksum, and then the size.
objcopy --dump-section .gnu_debuglink=link a.out copy
cmp <(tail -c 4 link) <(gzip -1 < a.out.dbg | tail -c 8 | head -c 4)
[[ $extra != --build-id=none ]] || exit 0

id() { notes "$1" | sed -n 's/.*Build ID: //p'; }
first=$(id a.out)
prints "$first" id a.out.dbg
mkdir -p "store/.build-id/${first:0:2}"
mv a.out.dbg "store/.build-id/${first:0:2}/${first:2}.debug"
has 'main.c' debug 'set debug-file-directory store' 'file a.out' 'info line main'

# The id tells apart two programs that differ only in their debug information.
compile main.c -g <<< $'int main(void) {\n    int other = 42;\n    return other - 42;\n}'
link main.o -Wl,--separate-debug-file,"$extra"
lacks "$first" id a.out
