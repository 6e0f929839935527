# --split-by-file keeps inputs apart, -EB and -EL choose among a script's formats, PHDRS has to load something,
# and --noinhibit-exec passes over symbols that are defined by each other.
# @differs on lld gold: these are the choices of GNU ld
# @differs on gnu-script: --split-by-file is refused with a script
compile main.c -g <<< 'int answer(void); int main(void) { printf("%d\n", answer()); }'
compile answer.c -g <<< 'int answer(void) { return 42; }'
ld -r --split-by-file main.o answer.o -o split.o
holds "$(sections split.o | grep -c '] \.text') == 2"
echo 'OUTPUT_FORMAT("elf32-i386", "elf64-x86-64", "binary")' > formats.ld
on sluice link split.o -Wl,-EB,-T,formats.ld
on sluice prints 42 run
on sluice refuses 'big-endian' -EB main.o
echo 'PHDRS { note PT_NOTE; } SECTIONS { .text : { *(.text) } :note }' > unloaded.ld
on sluice refuses 'no PT_LOAD' -e answer answer.o -T unloaded.ld
echo 'PHDRS { all PT_LOAD FILEHDR PHDRS; note PT_NOTE FILEHDR; } SECTIONS { . = SIZEOF_HEADERS; .text : { *(.text) } :all :note }' > headed.ld
fails ld -e answer answer.o -T headed.ld
on sluice says 'the segment note is not loaded'
echo 'hen = egg; egg = hen;' > cycle.ld
succeeds link main.o answer.o cycle.ld -no-pie -Wl,--noinhibit-exec
prints 42 run
has '^0+ A hen$' symbols
