# A call takes the shortest form that reaches, unless the code or the command line forbids it.
# @for kind: static pie shared
compile calls.s <<'EOF'
.macro function name
.globl \name; .hidden \name; .type \name, @function; \name:
.endm
.macro caller name, callee
function \name
    addi sp, sp, -16; sd ra, (sp); call \callee; ld ra, (sp); addi sp, sp, 16; tail \callee
.size \name, . - \name
.endm
function near; addi a0, a0, 1; ret
caller to_near, near
caller to_middle, middle
caller to_far, far
.option push; .option norelax
caller fixed, near
.option pop
.section .text.z1, "ax"; .skip 4096
function middle; addi a0, a0, 10; ret
.section .text.z2, "ax"; .skip 1 << 20
function far; addi a0, a0, 100; ret
EOF
compile main.c <<< 'int to_near(int), to_middle(int), to_far(int), fixed(int);
                    int main(void) { printf("%d\n", to_near(to_middle(to_far(fixed(0))))); }'
size_of() { nm -S "$output" | awk -v name="$1" '$4 == name { print "0x" $2 }'; }

link main.o calls.o
prints 224 run
holds "$(size_of to_near) == 8 + 4 + 2"
holds "$(size_of to_middle) == 8 + 4 + 4"
holds "$(size_of to_far) == 8 + 8 + 8"
holds "$(size_of fixed) == 8 + 8 + 8"

link main.o calls.o -Wl,--no-relax
prints 224 run
holds "$(size_of to_near) == 8 + 8 + 8"
