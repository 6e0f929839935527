# --print-gc-sections names each dropped section with its file and member, in input order.
compile member.c -ffunction-sections <<< 'void used(void) {} void unused_member(void) {}'
archive lib.a member.o
compile main.c -ffunction-sections <<< 'void used(void); void unused_main(void) {} int main(void) { used(); }'
silently link main.o lib.a -Wl,--gc-sections
succeeds link main.o lib.a -Wl,--gc-sections,--print-gc-sections
run
prints $'.text.unused_main\nmain.o\n.text.unused_member\nlib.a(member.o)' \
    sed -nE "s/.*removing unused section (.*):\((.*unused_.*)\)/\2\n\1/p; s/.*section '(.*unused_.*)' in file '(.*)'/\1\n\2/p" messages
lacks 'text\.(used|main)' cat messages
