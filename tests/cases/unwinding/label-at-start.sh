# A label that comes before every record of .eh_frame is the start of the table, where the first CIE is.
# @differs on lld: it has no such rule
compile first.s <<< '.section .eh_frame, "a"; .globl first; first:'
compile code.c -fPIC -fasynchronous-unwind-tables <<< 'int code(void) { return 1; }'
ld -shared first.o code.o
holds "$(address first) == $(section .eh_frame address)"
