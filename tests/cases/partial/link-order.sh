# With -r, SHF_LINK_ORDER sections are joined only if the sections that they describe are.
# @differs on bfd: it joins them by name alone
for number in 1 2; do
    compile "part$number.s" <<EOF
.section .data.live,"aw"
.globl live$number
live$number: .long $number
.section .data.dead$number,"aw"
dead$number: .long 0
.section .about,"awo",%progbits,live$number,unique,1
about_live$number: .dc.a live$number
.section .about,"awo",%progbits,dead$number,unique,2
about_dead$number: .dc.a dead$number
EOF
done
compile main.c <<< 'extern int live1, live2; int main(void) { return live1 + live2 != 3; }'
ld -r part1.o part2.o -o both.o
prints 3 grep -c ' \.about .* WAL ' <(sections both.o)
link main.o both.o -Wl,--gc-sections
run
lacks dead symbols
has about_live2 symbols
