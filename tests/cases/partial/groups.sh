# With -r the first copy of a COMDAT group stays a group, unless --force-group-allocation dissolves it.
# @differs on lld: it lists other groups
copy() {
    compile "$1.s" <<EOF
.section .data.shared,"awG",%progbits,shared,comdat
.weak shared
shared: .dc.a detail
.section .rodata.shared,"aG",%progbits,shared,comdat
detail: .long $2
.section .data.shared,"awG",%progbits,unnamed,comdat
.long $2
.section .data.own,"awG",%progbits,.data.own,comdat
.long $2
.section .data.plain,"awG",%progbits,plain
.long $2
EOF
}
copy first 1
copy second 2
copy third 3
compile main.c <<< 'extern int *shared; int main(void) { printf("%d\n", *shared); }'
ld -r first.o second.o -o both.o
ld -r -x both.o -o again.o
for object in both.o again.o; do
    prints 'shared unnamed .data.own plain plain' xargs < <(readelf -gW $object | sed -n 's/.*\[\(.*\)\] contains.*/\1/p')
    has 'COMDAT .*\[shared\] contains 3 sections' readelf -gW $object
    link main.o $object third.o
    prints 1 run
    link main.o third.o $object
    prints 3 run
    [[ $object == again.o ]] || prints 1 grep -c detail <(symbols)
done
ld -r --force-group-allocation first.o second.o -o flat.o
has 'no section groups' readelf -g flat.o
prints 1 grep -c ' \.data\.plain' <(sections flat.o)
link main.o flat.o
prints 1 run
