# A section that no rule takes goes after the one that is most like it, or as --orphan-handling says.
# @except aarch64: there GNU ld does not keep code on pages of its own by default
# @except ppc64le: there the empty sections that GNU ld adds of its own bring their alignment
# @except arm: there the sections that GNU ld adds for its veneers count as orphans too
# @except riscv64: there GNU ld keeps a second `.riscv.attributes` under --unique
source "$harness_folder/scripts.sh"
object a .text:ax:5:4 code:ax:3 ro:a:2 rw:aw:3:8 zero:awb:4 .note.a:an:12:4 unloaded::3 .data:aw:1 .bss:awb:2 .rodata:a:1
object b .text.b:ax:1 ro:a:1:4 rw2:aw:1 .note.b:an:16:8 .tdata:awT:4 .tbss:awTb:4 .debug_x::2 code:ax:1
for body in '' '. = 0x1000; .text : { *(.text) }' '.all 0x1000 : { *(.text .rodata) } . = ALIGN(0x100); .data : { *(.data) }' \
    '. = 0x1000; .text : { *(.text) } end_of_text = .; . = ALIGN(0x1000); start = .; .rodata : { *(.rodata) }
     .data : { *(.data) } .bss : { *(.bss) } end = .; /DISCARD/ : { *(rw2) } code : { marker = .; }'; do
    script_like_gnu_ld a.o b.o <<< "SECTIONS { $body }"
done
# The script's own data, such as a checksum that ends the image, is no model for them.
object plain .text:ax:4:4 ro:a:2 .data:aw:1 zero:awb:4
script_like_gnu_ld plain.o <<< 'SECTIONS { .text 0x1000 : { *(.text) } .data : { *(.data) } .checksum : { LONG(1) } }'
like_gnu_ld a.o b.o --unique
like_gnu_ld a.o b.o --unique='.text*'
holds "$(sections | grep -c ' \.text ') >= 1 && $(sections | grep -c ' \.text\.b ') == 1"

echo 'SECTIONS { .text 0x1000 : { *(.text*) } .comment 0 : { *(.comment) } }' > script.ld
like_gnu_ld -T script.ld a.o b.o --orphan-handling=discard
succeeds ld -e 0 -T script.ld a.o --orphan-handling=warn
says "orphan section .?rw"
fails ld -e 0 -T script.ld a.o --orphan-handling=error
says "orphan section .?zero"

# The zeroed part of the thread-local template goes last, whichever part comes first in the inputs.
object c .tbss:awTb:4 .tdata:awT:4 .tbss.more:awTb:4 .tdata.more:awT:4
ld -e 0 -T script.ld a.o c.o
on sluice prints '.tdata .tdata.more .tbss .tbss.more' eval "sections a.out | grep -o '\.t[db][a-z.]*' | xargs"
