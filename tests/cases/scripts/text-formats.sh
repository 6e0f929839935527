# Intel HEX and S-records hold the image at its load addresses, in the narrowest records that reach them.
# @for format: ihex srec
# @differs on gold lld: they lack these formats
source "$harness_folder/scripts.sh"
object a .text:ax:40 .data:aw:21 .bss:awb:8
mkdir foreign
for addresses in '0x100 0x8000' '0xfff4 0x30000' '0x1fff4 0x8020000' '0x800fff4 0xffffff00'; do
    read -r code data <<< "$addresses"
    echo "SECTIONS { .text $code : { *(.text) } .data 0x40000 : AT($data) { *(.data) } .bss : { *(.bss) }
                     /DISCARD/ : { *(*) } }" > script.ld
    ld -T script.ld -e a_text a.o --oformat=$format -o image
    ld.bfd -T script.ld -e a_text a.o -o foreign/image.elf
    (cd foreign && objcopy -O $format image.elf image)
    cmp image foreign/image
done
echo "OUTPUT_FORMAT($format)" >> script.ld
ld -T script.ld -e a_text a.o -o image
cmp image foreign/image
if ((word == 8)); then
    fails ld a.o -e 0 -Ttext=0x100000000 --oformat=$format
    on sluice says 'lies beyond the 4 GiB'
fi
