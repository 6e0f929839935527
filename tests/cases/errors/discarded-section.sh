# A live reference to a local symbol of a discarded COMDAT group is an error.
for name in one two; do
    compile "$name.s" <<< $'.section .data.group,"awG",%progbits,group,comdat\ninside: .long 1\n.data\n.dc.a inside'
done
fails ld -shared one.o two.o
says 'two\.o' discarded
