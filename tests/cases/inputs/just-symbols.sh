# --just-symbols, and -R with a file, take the addresses of a file's global symbols and none of its contents.
compile base.s <<'EOF'
.globl _start, counter, both
_start: .skip 8
.data
unseen: .long 1
counter: .long 2
both: .long 3
EOF
ld base.o -Ttext-segment=0x10000000 -o base
compile main.c -fno-pie <<< 'extern int counter, both; int main(void) { printf("%#lx %#lx\n", (long)&counter, (long)&both); }'
compile both.c <<< 'int both = 4;'
expected=$(printf '%#x %#x' "$(address counter base)" "$(address both base)")
objcopy -N _start base
for option in --just-symbols=base -R,base; do
    cc -no-pie main.o -Wl,"$option"
    prints "$expected" run
    has ' A counter$' symbols
    lacks unseen symbols
    lacks PATH dynamic
done
# Of two definitions, the first counts.
on sluice,bfd cc -no-pie main.o -Wl,-R,base both.o
on sluice,bfd prints "$expected" run
on sluice,bfd cc -no-pie main.o both.o -Wl,-R,base
on sluice,bfd has ' D both$' symbols
on sluice,bfd fails cc -no-pie main.o both.o -Wl,-R,base,--disable-multiple-abs-defs
library libboth.so <<< 'int both;'
on sluice,bfd fails cc -no-pie main.o -Wl,--just-symbols=libboth.so
fails cc -no-pie main.o -Wl,--just-symbols=main.c
says main.c
