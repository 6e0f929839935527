# A pointer in read-only data is relocated with a warning, silently with -z notext, and not at all with -z text.
# @for kind: pie shared
compile table.s <<< $'.section .rodata\n.globl table\n.hidden table\n.balign 8\ntable: .dc.a value'
compile main.c <<< 'int value = 42; extern int *const table; int main(void) { printf("%d\n", *table); }'
on sluice,bfd succeeds link main.o table.o
on sluice,bfd says warning
succeeds link main.o table.o -Wl,-z,notext
on sluice,lld prints '' cat messages
on sluice,bfd succeeds link main.o table.o -Wl,-z,notext,--warn-textrel
on sluice,bfd says warning
has TEXTREL dynamic
prints 42 run
fails link main.o table.o -Wl,-z,text
says table.o
