# Data statements and fill patterns put bytes between the input sections.
# @except aarch64: there GNU ld fills gaps in code with zeros
# @except ppc64le: the same
source "$harness_folder/scripts.sh"
object a .text:ax:3 .text.b:ax:2:32 .r1:a:1 .r2:a:1:8 .r3:a:2:16 .r4:a:1:16 .bss:awb:5:4 .big:a:1:64
script_like_gnu_ld a.o <<'END'
SECTIONS {
    .text 0x10000 : { *(.text*) . += 13; }
    .table : { BYTE(1) SHORT(0x203) LONG(a_r2) QUAD(-2) SQUAD(SIZEOF(.text)) LONG(.) }
    .filled : { *(.r1 .r2) FILL(0xabcdef) . += 7; *(.r3) FILL(1 + 1) *(.r4) . += 600000; } =0x1122334455
    .short : { BYTE(0) . = ALIGN(8); } =0x90
    .loose : SUBALIGN(2) { BYTE(1) *(.big) }
    .zeros : { *(.bss) BYTE(7) }
}
END
echo 'SECTIONS { .words : { ASCIZ "a\tb\101" } }' > text.ld
# No reference can link this, to excuse what eu-elflint says of any segment that ends in zeros.
SLUICE_TEST_AUDITS=repeat on sluice ld -e 0 -T text.ld a.o
on sluice has '61096241 00' readelf -x .words a.out
