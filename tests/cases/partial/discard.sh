# With -r, -x, -X and -s leave out the local symbols that no relocation needs.
# @for option: -x -X -s
# @differs on lld with -s: it leaves out the symbol table, which the relocations need
compile data.s -Wa,-L <<'EOF'
.section .rodata.str1.1,"aMS",%progbits,1
.string "first"
.Lneeded: .string "second"
.data
idle: .Lidle: .long 0
.globl text
.balign 8
text: .dc.a .Lneeded + 1
EOF
compile main.c -g <<< 'extern char *text; static int own; int main(void) { puts(text + own); }'
ld -r main.o data.o -o all.o
has ' \.Lidle$' readelf -sW all.o
ld -r "$option" main.o data.o -o all.o
lacks ' \.Lidle$' readelf -sW all.o
if [[ $option == -X ]]; then has ' idle$' symbols all.o; else lacks ' idle$' symbols all.o; fi
if [[ $option == -s ]]; then lacks debug sections all.o; fi
link all.o
prints econd run
