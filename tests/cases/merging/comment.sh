# .comment keeps each compiler's name once, and names the linker.
compile one.s <<< $'.ident "first tool"\n.ident "second tool"'
compile two.s <<< '.ident "first tool"'
ld -shared one.o two.o -s
prints 1 grep -c 'first tool' <(readelf -p .comment a.out)
has 'second tool' readelf -p .comment a.out
on sluice has Sluice readelf -p .comment a.out
