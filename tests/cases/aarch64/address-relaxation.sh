# Near its symbol, a pair that forms an address or loads it from the GOT becomes `adr`, unless --no-relax is given.
# @differs on bfd: it leaves them
compile access.s <<'EOF'
    .globl direct, loaded, entered, distant
direct: adrp x0, value; add x0, x0, :lo12:value; ret
loaded: adrp x0, :got:value
1:  ldr x0, [x0, :got_lo12:value]; ret
entered: adrp x0, :got:value; b 1b
distant: adrp x0, :got:far; ldr x0, [x0, :got_lo12:far]; ret
    .bss; .globl far; .skip 2 << 20
far: .word 0
EOF
compile main.c <<'EOF'
int value = 1, *direct(void), *loaded(void), *entered(void), *distant(void);
extern int far;
int main(void) { assert(direct() == &value && loaded() == &value && entered() == &value && distant() == &far); }
EOF
link main.o access.o
run
on sluice has '\sadr\s' disassembly direct
on sluice has '\sadr\s' disassembly loaded
link main.o access.o -Wl,--no-relax
run
lacks '\sadr\s' disassembly loaded
