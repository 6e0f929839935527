# An empty output section goes, unless it moves the location counter. Its symbols stay.
# @except ppc64le: there the empty sections that GNU ld adds of its own bring their alignment
source "$harness_folder/scripts.sh"
object a .text:ax:5:4 .empty:a:0:64 .kept:a:0:8 .data:aw:3 .rw:aw:1 .ro:a:1
script_like_gnu_ld a.o <<'END'
SECTIONS {
    .text 0x1000 : { *(.text) }
    .none : { *(.none) }
    .empty : { *(.empty) }
    .marks : { first = .; *(.none) last = .; }
    .kept : { KEEP(*(.kept)) }
    .data : { *(.data) }
    .reserved : { . += 16; }
    .a : ONLY_IF_RO { in_a = .; *(.rw) }
    .b : ONLY_IF_RW { in_b = .; *(.rw) }
    .c : ONLY_IF_RW { *(.ro) }
    .d (READONLY) : ONLY_IF_RO { *(.ro) }
    size = SIZEOF(.none); where = ADDR(.none);
}
END
