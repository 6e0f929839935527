# --oformat=binary writes the loaded bytes, from the lowest load address to the highest.
# @except aarch64: there GNU ld cannot write a flat image
# @except arm: the same
# @except ppc64le: there GNU ld fills gaps in code with zeros
# @except riscv64: there GNU ld cannot write a flat image
source "$harness_folder/scripts.sh"
object a .text:ax:21:4 .rodata:a:3 .data:aw:6:16 .bss:awb:9:8 .signature:a:2
echo 'SECTIONS { .text 0x7c00 : { *(.text .rodata) } .data 0x100 : AT(0x7d00) { *(.data) } .bss : { *(.bss) }
                 .signature 0x27dfe : AT(0x27dfe) { *(.signature) } }' > script.ld
mkdir foreign
same_image() {
    ld.bfd -e 0 "$@" -o foreign/image
    ld -e 0 "$@" -o image
    cmp foreign/image image
}
same_image -T script.ld a.o --oformat=binary
same_image -Ttext=0x7c00 a.o --oformat binary
echo 'OUTPUT_FORMAT(binary) OUTPUT(named) INCLUDE script.ld' > flat.ld
same_image -T flat.ld a.o
ld -e 0 -T flat.ld a.o
cmp named image
