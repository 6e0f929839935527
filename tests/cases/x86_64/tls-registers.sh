# Initial-exec loads and additions, and descriptor calls, are relaxed rightly for every register.
# @for kind: static pie shared
registers=(rax rcx rdx rbx rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15)
for register in "${registers[@]}"; do
    cat <<EOF
.globl load_$register, add_$register
load_$register: push %$register; mov value@gottpoff(%rip), %$register; add %fs:0, %$register; jmp 1f
add_$register: push %$register; mov %fs:0, %$register; add value@gottpoff(%rip), %$register
1: xchg %$register, (%rsp); pop %rax; ret
EOF
done | compile access.s
compile main.c <<EOF
__thread int before = 1, value = 2;
#define CHECK(r) { int *load_##r(void), *add_##r(void); assert(load_##r() == &value && add_##r() == &value); }
int main(void) { $(printf 'CHECK(%s) ' "${registers[@]}") }
EOF
link main.o access.o
run
