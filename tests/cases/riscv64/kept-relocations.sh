# A partial link leaves relaxation to the final one, and --emit-relocs describes the code that results.
# @for kind: no-pie
compile one.c -O1 -fno-optimize-sibling-calls <<< 'int two(void), value = 3; int one(void) { return two() + value; }'
compile two.c -O1 <<< 'int two(void) { return 4; }'
compile main.c <<< 'int one(void); int main(void) { printf("%d\n", one()); }'
ld -r one.o two.o -o both.o
has R_RISCV_RELAX relocations both.o
link main.o both.o -Wl,--emit-relocs
prints 7 run
jump=$(disassembly one | awk '$2 == "jal" { sub(":", "", $1); print $1 }')
has "^0*$jump .*R_RISCV_JAL .* two" relocations
has 'R_RISCV_GPREL_I .* value' relocations
