# A disassembler can tell Arm code, Thumb code and constants apart, in the inputs and in the linker's own code.
compile main.c -O2 -mthumb <<'END'
int arm_function(int);
__attribute__((noinline)) int thumb_function(int x) { return puts(x ? "one" : "none"); }
int main(int count, char **words) { return arm_function(count) != 4; }
END
compile arm.s <<'END'
    .arm; .globl arm_function; .type arm_function, %function
arm_function: ldr r1, =0x12345678; b thumb_function
END
link main.o arm.o
prints one run
has '\.word.*0x12345678' objdump -d a.out
has 'ldr.*pc, \[ip' objdump -dj .plt a.out
on sluice has 'movw.*ip' objdump -dj .text a.out
on sluice has 'add.*ip, pc, ip' objdump -dj .text a.out
lacks 'UNDEFINED' objdump -d a.out
