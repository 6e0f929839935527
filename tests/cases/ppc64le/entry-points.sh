# A call in the module skips the code that sets r2. One that may change r2 restores it, and is refused if it cannot.
compile main.c -O1 <<'END'
int uses_toc(void), changes_toc(void), alias(void), value = 20;
int main(void) { int sum = changes_toc(); sum += value + uses_toc() + alias(); printf("%d\n", sum); }
END
compile other.c -O1 <<< 'static volatile int own = 10; int uses_toc(void) { return own; }'
compile changes.s <<'END'
    .abiversion 2; .globl changes_toc; .type changes_toc, @function
changes_toc: .localentry changes_toc, 1
    li 2, 0; li 3, 2; blr
END
link main.o other.o changes.o -Wl,--defsym=alias=uses_toc
prints 42 run
has 'bl .*<(uses_toc|alias)\+0x8>' disassembly main

compile tight.s <<< '.abiversion 2; .globl tight; tight: bl puts; blr'
fails link main.o other.o changes.o tight.o -Wl,--defsym=alias=uses_toc
says 'tight.o' 'puts.*nop'
compile jump.s <<< '.abiversion 2; .globl from, to; .type to, @function; from: b to; .section .text.to, "ax"; to: blr'
fails ld -shared jump.o
says 'jump.o' nop
