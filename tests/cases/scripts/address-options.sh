# -Ttext and its like, -N and -n mean what they mean in the default script of GNU ld.
# @except aarch64: there GNU ld does not keep code on pages of its own by default
# @except ppc64le: there the empty sections that GNU ld adds of its own bring their alignment
source "$harness_folder/scripts.sh"
object a .text:ax:21:4 .rodata:a:3 .data:aw:6:16 .bss:awb:9:8 mine:a:2
for options in -Ttext=0x7c00 '-Ttext 20000 -Tdata=0x30000 -Tbss=0x40010' '--section-start=mine=0x600000' -N -n '-N -Ttext=0' \
    '-Ttext-segment=0x10000 -Trodata-segment=0x80000' '-Ttext=0x500000 -z noseparate-code -z norelro'; do
    like_gnu_ld a.o $options
done
script_like_gnu_ld a.o -Ttext=0x5000 <<< 'SECTIONS { .text 0x1000 : { *(.text) } }'
script_like_gnu_ld a.o -Ttext=0x5000 <<< 'SECTIONS { . = SEGMENT_START("text", 0) + 4; .text : { *(.text) } }'
