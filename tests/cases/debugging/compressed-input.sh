# Compressed debug sections are read, beside ones that are not compressed.
# @for method: zlib zstd
compile main.c -g <<< $'int twice(int);\nint main(void) {\n    int local = 21;\n    return twice(local) - 42;\n}'
compile twice.c -g <<< 'int twice(int argument) { return 2 * argument; }'
objcopy --compress-debug-sections="$method" main.o packed.o
has '\.debug_.* [A-Z]*C ' sections packed.o
link packed.o twice.o
lacks '\.debug_.* [A-Z]*C ' sections
succeeds debug 'break main.c:4' run 'print local' step 'print argument'
says '\$1 = 21' '\$2 = 21'
link main.o twice.o -o plain
on sluice cmp a.out plain
