# /DISCARD/ drops sections, KEEP saves them from the collector, and a reference to a dropped one is an error.
source "$harness_folder/scripts.sh"
object a .text:ax:5 .kept:a:2 .lost:a:3 .dropped:a:1
compile user.s <<< '.data; .dc.a a_dropped'
script_like_gnu_ld a.o --gc-sections -u a_text <<< 'SECTIONS {
    /DISCARD/ : { *(.dropped) } .text 0x1000 : { *(.text) KEEP(*(.kept .dropped)) *(.lost) } }'
lacks 'a_lost|a_dropped' symbols a.out
fails ld -e 0 -T script.ld a.o user.o
says 'discarded section'
