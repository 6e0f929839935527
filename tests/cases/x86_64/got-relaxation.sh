# Each instruction that reads the GOT gives the same result relaxed or not; only --no-relax keeps a plain load.
# @for kind: static no-pie pie shared
# @for relax: --relax --no-relax
compile forms.s <<'EOF'
.globl load, load_r9, by_call, by_jump, by_add, by_sub, by_cmp, by_test, by_push, high_half, weak_load
.weak absent
load: mov data@GOTPCREL(%rip), %rax; ret
load_r9: mov data@GOTPCREL(%rip), %r9; mov %r9, %rax; ret
by_call: push %rax; call *function@GOTPCREL(%rip); pop %rcx; ret
by_jump: jmp *function@GOTPCREL(%rip)
by_add: xor %r10d, %r10d; add data@GOTPCREL(%rip), %r10; mov %r10, %rax; ret
by_sub: xor %eax, %eax; sub data@GOTPCREL(%rip), %rax; neg %rax; ret
by_cmp: xor %eax, %eax; cmp data@GOTPCREL(%rip), %rdi; sete %al; ret
by_test: xor %eax, %eax; test %rdi, data@GOTPCREL(%rip); sete %al; ret
by_push: push data@GOTPCREL(%rip); pop %rax; ret
high_half: mov data@GOTPCREL+4(%rip), %eax; ret
weak_load: mov absent@GOTPCREL(%rip), %rax; ret
EOF
compile main.c <<'EOF'
HIDDEN int data;
HIDDEN long function(void) { return 42; }
long load(), load_r9(), by_call(), by_jump(), by_add(), by_sub(), by_cmp(), by_test(), by_push(), high_half(), weak_load();
int main(void) {
    long address = ADDRESS(&data);
    assert(load() == address && load_r9() == address && by_add() == address && by_sub() == address);
    assert(by_call() == 42 && by_jump() == 42 && by_push() == address && high_half() == address >> 32);
    assert(by_cmp(address) && !by_cmp(address + 1) && by_test(~address) && !by_test(address) && !weak_load());
}
EOF
link main.o forms.o -Wl,"$relax"
run
if [[ $relax == --relax ]]; then
    lacks 'mov .*\(%rip\)' disassembly load
else
    has 'mov .*\(%rip\)' disassembly load
fi
