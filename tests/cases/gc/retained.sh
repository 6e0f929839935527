# SHF_GNU_RETAIN sections and notes are roots, and a section group lives or dies as one.
compile extra.s <<'EOF'
.section .data.retained,"awR"
retained: .dc.a by_retained, group_head
.section .data.by_retained,"aw"
by_retained: .long 1
.section .note.mine,"a",%note
.balign 4
noted: .long 4, 0, 1
.asciz "own"
.section .data.head,"awG",%progbits,live_group,comdat
group_head: .long 1
.section .data.tail,"awG",%progbits,live_group,comdat
group_tail: .long 1
.section .data.other,"awG",%progbits,other_group,comdat
dropped: .long 1
EOF
compile main.c <<< 'int main(void) { return 0; }'
link main.o extra.o -Wl,--gc-sections
run
for name in retained by_retained noted group_tail; do has " $name$" symbols; done
lacks dropped symbols
