# A failed link leaves the previous output, or none, and no other file, at whatever stage it fails.
# @differs on bfd lld gold: they delete the previous output
# @for stage: open resolve relocate
# @only x86_64 aarch64 with relocate: it needs an address that code cannot reach
compile main.c -fno-pie <<< 'extern char far[]; int main(void) { printf("%p\n", far); }'
compile near.s <<< '.globl far; far = 0x42'
compile far.s <<< '.globl far; far = 0x4200000000'
declare -A bad_inputs=([open]='near.o absent.o' [resolve]='' [relocate]=far.o)
mkdir out
fails cc -no-pie main.o ${bad_inputs[$stage]} -o out/program
prints '' ls -A out
cc -no-pie main.o near.o -o out/program
cp out/program before
fails cc -no-pie main.o ${bad_inputs[$stage]} -o out/program
prints program ls -A out
cmp before out/program
prints 0x42 run out/program
