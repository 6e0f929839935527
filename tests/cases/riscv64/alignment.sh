# The assembler pads for the worst case, and the linker removes what is too much, with or without relaxation.
# @for option: --relax --no-relax
# @for isa: rv64gc rv64g
{
    echo '.globl walk; .type walk, @function; leaf: addi a0, a0, 1; ret; walk: mv t0, ra'
    for power in 2 3 4 5 6 7 8; do echo "call leaf; tail 1f; 1: .p2align $power; aligned_$power:"; done
    echo 'jr t0'
} | compile walk.s -march="$isa"
compile main.c <<< 'int walk(int); int main(void) { printf("%d\n", walk(0)); }'
link main.o walk.o -Wl,"$option"
prints 7 run
for power in 2 3 4 5 6 7 8; do holds "$(address "aligned_$power") % (1 << $power) == 0"; done
[[ $isa == rv64gc ]] || lacks '\sc\.' objdump -Mno-aliases --disassemble=walk a.out
