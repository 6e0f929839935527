# Common symbols go where COMMON is named, for the files that it is named for.
# @except ppc64le: there the empty sections that GNU ld adds of its own bring their alignment
source "$harness_folder/scripts.sh"
compile a.s <<< '.comm from_a, 8, 8'
compile b.s <<< '.comm from_b, 3, 4; .bss; .byte 0'
compile c.s <<< '.comm from_c, 5, 1; .data; .byte 1'
script_like_gnu_ld a.o b.o c.o <<< 'SECTIONS {
    .data 0x1000 : { *(.data) b.o(COMMON) } .bss : { *(.bss) } .mine : { a.o(COMMON) } end = from_a + 8; }'
