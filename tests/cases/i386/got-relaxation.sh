# Loads, calls and jumps through the GOT work with a base register and without, and need no slot for a local symbol.
# @for kind: static no-pie pie shared
case $kind in
    pie | shared) base='(%ecx)' ;;
    *) base= ;;
esac
compile access.s <<EOF
    .globl load, call, jump, compare
    .macro base
    call 1f
1:  pop %ecx; add \$_GLOBAL_OFFSET_TABLE_ + (. - 1b), %ecx
    .endm
load: base; mov value@GOT$base, %edx; mov (%edx), %eax; ret
call: base; call *answer@GOT$base; ret
jump: base; jmp *answer@GOT$base
compare: base; xor %eax, %eax; add value@GOT$base, %eax; ret
EOF
compile main.c <<'EOF'
HIDDEN int value = 1;
HIDDEN int answer(void) { return 42; }
int load(void), call(void), jump(void), *compare(void);
int main(void) { printf("%d %d %d %d\n", load(), call(), jump(), compare() == &value); }
EOF
link main.o access.o -Wl,--no-relax
prints '1 42 42 1' run
link main.o access.o
prints '1 42 42 1' run
on sluice,bfd has 'call .*<answer>' disassembly call
on sluice,bfd has 'jmp .*<answer>' disassembly jump
