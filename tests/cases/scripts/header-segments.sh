# A segment with FILEHDR or PHDRS covers those headers and then its sections. Only the first loaded ones can have them.
source "$harness_folder/scripts.sh"
object a .text:ax:16 .rodata:a:19
script() {
    echo "PHDRS { $1 } SECTIONS { . = 0x10000 + SIZEOF_HEADERS; .rodata : { *(.rodata) } :headers :first
          . = 0x30000; .text : { *(.text) } :second .comment 0 : { *(.comment) } /DISCARD/ : { *(*) } }" > script.ld
}
script 'headers PT_PHDR PHDRS; first PT_LOAD FILEHDR PHDRS; second PT_LOAD;'
ld -T script.ld -e 0 a.o
holds "$(segment PHDR address) + $(segment PHDR memory-size) == $(address a_rodata) + 19"
holds "$(segment PHDR alignment) == 1"
script 'headers PT_NULL; first PT_LOAD; second PT_LOAD FILEHDR PHDRS;'
fails ld -T script.ld -e 0 a.o
says 'FILEHDR'
