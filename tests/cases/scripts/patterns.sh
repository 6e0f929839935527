# The first description that matches takes a section. Within one, sections keep their input order.
# @except aarch64: there GNU ld fills gaps in code with zeros
# @except ppc64le: there the empty sections that GNU ld adds of its own bring their alignment
# @except arm: there its last rule takes the build attributes of each input
# @except riscv64: there GNU ld lets a pattern take the inputs' `.riscv.attributes` as data
source "$harness_folder/scripts.sh"
object a .text:ax:5:4 .text.hot:ax:3:16 .data:aw:3:2 .one:a:1 .two:a:2 .x1:a:1 .xy:a:1 .bss:awb:9:8
object b .text:ax:7:4 .text.cold:ax:1 .data:aw:5:8 .one:a:3 .two:a:4:4 .flagged:aw:2 .bss:awb:1
object m .text:ax:2 .data:aw:1 .one:a:1
object n .text:ax:2 .data:aw:1 .two:a:1 .whole:a:3
mkdir lib
archive lib/libm.a m.o n.o
script_like_gnu_ld a.o b.o --whole-archive lib/libm.a <<'END'
SECTIONS {
    . = 0x10000;
    .text : { b.o(.text) *(.text.h?t) *libm.a:m.o(.text) *(.text .text.*) }
    .mixed : { *(EXCLUDE_FILE(b.o *libm.a) .one .two) *(.x[0-9]) :*(.one) lib/*.a:(.one) }
    .flags : { INPUT_SECTION_FLAGS(SHF_WRITE & !SHF_EXECINSTR) *(.flagged .xy) *(".x[!0-9]") }
    .data : { EXCLUDE_FILE(*a.o) *(.data) *(.data) }
    .rest : { *n.o }
    .bss : { *(.bss) }
}
END

# An object that the script names need not be on the command line.
script_like_gnu_ld b.o <<< 'SECTIONS { .text 0x10000 : { a.o(.text) *(.text*) } }'
