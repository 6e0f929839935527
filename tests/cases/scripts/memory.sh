# Sections fill memory regions, by name or by attributes, and can be stored in one and run in another.
# @except ppc64le: there the empty sections that GNU ld adds of its own bring their alignment
source "$harness_folder/scripts.sh"
object a .vectors:a:8:4 .text:ax:21:4 .rodata:a:3 .data:aw:6:16 .more:aw:3:8 .bss:awb:9:8 .noinit:aw:4 .stray:ax:2
cat > script.ld <<'END'
size = 2K;
MEMORY {
    FLASH (rx) : ORIGIN = 0x8000000, LENGTH = size
    RAM (w!x) : org = 0x20000000, len = 1M
    SPARE : o = ORIGIN(RAM) + LENGTH(RAM), l = 100
}
REGION_ALIAS("CODE", FLASH);
SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > CODE
    .text : { *(.text) } > FLASH
    .rodata : { *(.rodata) }
    .data : { data_start = .; *(.data) data_end = .; } > RAM AT> FLASH
    .more : ALIGN(32) { *(.more) } > RAM
    .bss : { *(.bss) *(COMMON) } > RAM
    .noinit (NOLOAD) : { *(.noinit) } > RAM
    .heap : { . = ALIGN(8); heap = .; . += 0x100; } > RAM
    .stack (COPY) : { . += 0x10; } > SPARE
    data_source = LOADADDR(.data);
    top = ORIGIN(RAM) + LENGTH(RAM);
}
END
like_gnu_ld -T script.ld a.o
usage() { "$@" -e 0 -T script.ld a.o --print-memory-usage | grep -v SPARE; }
prints "$(usage ld.bfd -o foreign/a.out)" usage ld
sed -i 's/\.more : ALIGN(32)/.more : ALIGN_WITH_INPUT/' script.ld
like_gnu_ld -T script.ld a.o

sed -i 's/size = 2K/size = 20/' script.ld
fails ld -e 0 -T script.ld a.o
on sluice says 'region FLASH overflows by [0-9]+ bytes, from the section .text on' ' 2[124] bytes  a.o:\(.text\)'
echo 'MEMORY { ROM (x) : o = 0, l = 1K } SECTIONS { .data : { *(.data) } }' > homeless.ld
fails ld -e 0 -T homeless.ld a.o
says 'no memory region'
