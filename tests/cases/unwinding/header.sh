# --eh-frame-hdr makes a sorted table with one entry for each live FDE, and equal CIEs are shared.
# @except i386: the compiler adds a function of its own
# @except arm: it unwinds by .ARM.exidx
for name in one two three; do
    compile "$name.c" -fPIC -fasynchronous-unwind-tables -ffunction-sections <<EOF
SECTION(".text.late") void ${name}_late(void) {}
void $name(void) {}
HIDDEN void ${name}_dead(void) {}
EOF
done
ld -shared one.o two.o three.o --gc-sections
lacks GNU_EH_FRAME segments
ld -shared one.o two.o three.o --gc-sections --eh-frame-hdr
holds "$(segment GNU_EH_FRAME address) == $(section .eh_frame_hdr address)"
prints 1 grep -c ' CIE' <(readelf -wf a.out)
prints 6 grep -c ' FDE' <(readelf -wf a.out)
header=$(section .eh_frame_hdr offset)
prints 6 xargs <<< "$(od -An -td4 -j $((header + 8)) -N4 a.out)"
table=$(od -An -td4 -w8 -j $((header + 12)) -N48 a.out | while read -r start _; do
    printf '%016x\n' $(($(section .eh_frame_hdr address) + start))
done)
prints "$table" awk '$2 == "T" { print $1 }' <(nm -n a.out)
