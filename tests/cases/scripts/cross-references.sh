# NOCROSSREFS forbids references between output sections, and NOCROSSREFS_TO those to the first.
source "$harness_folder/scripts.sh"
compile a.s <<< '.section .one,"a"; .dc.a two; .section .two,"a"; .globl two; two: .byte 0'
sections='SECTIONS { .one : { *(.one) } .two : { *(.two) } }'
for ban in 'NOCROSSREFS(.one .two)' 'NOCROSSREFS_TO(.two .one)'; do
    echo "$ban $sections" > script.ld
    fails ld -e 0 -T script.ld a.o
    says 'prohibited cross reference from .one to .?two'
done
script_like_gnu_ld a.o <<< "NOCROSSREFS_TO(.one .two) $sections"
echo 'SECTIONS { OVERLAY : NOCROSSREFS { .one { *(.one) } .two { *(.two) } } }' > script.ld
fails ld -e 0 -T script.ld a.o
says 'prohibited cross reference'
