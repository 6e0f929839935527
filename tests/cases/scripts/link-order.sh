# SHF_LINK_ORDER sections follow the sections that they describe, as the script has sorted those.
for number in 2 3 1; do cat <<END
.section .item.$number,"a"
item$number: .byte 0
.section about,"ao",%progbits,item$number,unique,$number
.ascii "$number"
END
done | compile items.s
compile main.c <<< 'extern char __start_about[]; int main(void) { printf("%.3s\n", __start_about); }'
echo 'SECTIONS { .items : { *(SORT(.item.*)) } } INSERT AFTER .rodata;' > script.ld
link main.o items.o -T script.ld
prints 123 run
