# AT gives a load address, which later sections follow. The sections of an overlay share an address.
source "$harness_folder/scripts.sh"
object a .text:ax:21:4 .data:aw:6:16 .next:aw:3:8 .low:a:2 .bss:awb:9:8 .o1:ax:5:4 .o2:ax:40:4 .o3:ax:7 .after:a:1
script_like_gnu_ld a.o <<'END'
SECTIONS {
    .text 0x1000 : { *(.text) }
    .data 0x8000 : AT(ADDR(.text) + SIZEOF(.text)) { *(.data) }
    .next : { *(.next) }
    .bss : { *(.bss) }
    OVERLAY 0x10000 : AT(0x2000) { .first { *(.o1) } .second { *(.o2) } .third { *(.o3) . += 3; } } =0xff
    end_of_overlay = .;
    .after : { *(.after) LONG(__load_start_second) LONG(__load_stop_third) }
    .low 0x400 : AT(0x400) { *(.low) }
}
END

echo 'SECTIONS { .text 0x1000 : { *(.text) } .o2 0x1008 : { *(.o2) } }' > overlap.ld
fails ld -e 0 -T overlap.ld a.o
says overlaps
succeeds ld -e 0 -T overlap.ld a.o --no-check-sections
