# The output of -r asks for an executable stack if an input or -z execstack does.
# @differs on lld: it never asks for one
compile plain.s <<< '.data'
compile wanting.s -Wa,--execstack <<< '.data'
ld -r plain.o -o out.o
has 'GNU-stack .* 00 +0 ' sections out.o
ld -r plain.o wanting.o -o out.o
has 'GNU-stack .* X ' sections out.o
ld -r plain.o -z execstack -o out.o
on sluice has 'GNU-stack .* X ' sections out.o
