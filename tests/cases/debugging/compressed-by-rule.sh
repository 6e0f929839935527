# --compress-sections chooses by pattern, over the choice for debug sections, and a method may have a level.
# @differs on bfd gold lld: lld has these from 19
compile main.c -g <<< 'int main(void) { puts("ran"); }'
for name in notes.a notes.b .debug_x; do printf '.section %s\n.ascii "%s"\n' $name "$(seq -s, 3000)"; done | compile notes.s
link main.o notes.o -Wl,--compress-debug-sections=zlib:0
plain=$(section notes.a size)
link main.o notes.o -Wl,--compress-debug-sections=zlib
fast=$(section .debug_x size)
link main.o notes.o -Wl,--compress-debug-sections=zlib:9,--compress-sections='notes.*=zstd:19',--compress-sections=notes.b=none
prints ran run
holds "$(section .debug_x size) < $fast && $(section notes.a size) < $plain && $(section notes.b size) == $plain"
for name in notes.a .debug_x; do has ',2999,3000$' readelf -z -p $name a.out; done
fails link main.o -Wl,--compress-sections=.text=zlib
says '.text is loaded, so it cannot be compressed'
fails link main.o -Wl,--compress-debug-sections=zlib:10
says 'a level from 0 to 9'
