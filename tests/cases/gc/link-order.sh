# An SHF_LINK_ORDER section lives only with the section that it describes, and follows its order.
compile parts.s <<'EOF'
.section .data.first,"aw"
.globl first
first: .long 1
.section .data.dead,"aw"
dead: .long 0
.section .data.second,"aw"
.globl second
second: .long 2
.section .data.detail,"aw"
detail: .long 3
.section .about,"awo",%progbits,second,unique,1
about_second: .dc.a second, detail
.section .about,"awo",%progbits,dead,unique,2
about_dead: .dc.a dead
.section .about,"awo",%progbits,first,unique,3
about_first: .dc.a first
EOF
compile main.c <<< 'extern int first, second; int main(void) { return first + second != 3; }'
link main.o parts.o -Wl,--gc-sections
run
lacks 'dead$' symbols
has ' detail$' symbols
holds "$(address first) < $(address second) && $(address about_first) < $(address about_second)"
