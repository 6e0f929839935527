# INSERT and a script among the inputs add to the default script, and do not replace it.
# @for kind: static pie shared
source "$harness_folder/scripts.sh"
compile main.c <<'END'
__attribute__((section(".table.2"), used)) static int second = 2;
__attribute__((section(".table.1"), used)) static int first = 1;
extern int table_start[], table_end[];
int main(void) { for (int *entry = table_start; entry < table_end; entry++) printf("%d", *entry); }
END
table='SECTIONS { .table : { table_start = .; KEEP(*(SORT(.table.*))) table_end = .; } }'
for place in 'AFTER .data' 'BEFORE .bss'; do
    echo "$table INSERT $place;" > insert.ld
    link main.o -T insert.ld -Wl,--gc-sections
    prints 12 run
    holds "$(section .data address) < $(section .table address) && $(section .table address) < $(section .bss address)"
done
echo "$table" > implicit.ld
link main.o implicit.ld
prints 12 run
