# OVERWRITE_SECTIONS replaces one description of the script in force. An orphan avoids a section that starts zeroed.
# @differs on bfd gold: the command is lld's
compile main.c <<'EOF'
__attribute__((section(".data.early"))) int early = 40;
extern int start_of_data[];
int late = 2;
int main(void) { printf("%d\n", *start_of_data + late); }
EOF
echo 'OVERWRITE_SECTIONS { .data : { start_of_data = .; *(.data.early) *(.data .data.*) } }' > data.ld
SLUICE_TEST_AUDITS=repeat link main.o -Wl,-T,data.ld
prints 42 run
echo 'OVERWRITE_SECTIONS { .absent : { *(.data.early) } }' > absent.ld
on sluice refuses 'no output section .absent to overwrite' main.o -T absent.ld

compile mixed.s <<< '.globl _start; _start: ret; .data; mixed: .long 1; .bss; .zero 8; .section .orphan, "aw"; orphan: .long 2'
echo 'SECTIONS { . = 0x10000; .text : { *(.text) } .mixed : { *(.bss) *(.data) } }' > mixed.ld
ld mixed.o -T mixed.ld
on sluice holds "$(address orphan) < $(address mixed)"
