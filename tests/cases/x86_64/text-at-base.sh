# -Ttext may name the usual address of the whole program. What precedes .text then goes below it.
# @for kind: no-pie static
# @differs on bfd gold: GNU ld fails, and gold takes the address for that of the segment
# @differs on gnu-script: a script that the user gives is followed as it is
compile main.c <<< 'long data = 42; int main(void) { printf("%ld\n", data); }'
link main.o -Wl,-Ttext,0x400000,-Tdata,0x800000
prints 42 run
has '\.text +PROGBITS +0*400000 ' sections
on sluice fails link main.o -Wl,-Ttext,0x400000,-Tdata,0x400010
on sluice says 'overlaps'
