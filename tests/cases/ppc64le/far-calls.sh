# Calls and jumps cross more code than a branch can reach: to functions, the PLT and the routines that save registers.
# @for kind: static pie shared
compile first.c -O2 <<'END'
int last(int), last_tail(int), step = 1;
int first(int x) { return x + step; }
int main(void) { printf("%d %d\n", last(40), last_tail(6)); }
END
compile gap.s <<< '.section .text.gap, "ax", @nobits; .skip 17 << 20'
compile last.c -Os <<'END'
int first(int);
int last(int x) {
    __asm__ volatile("li 20, 0; li 31, 0" ::: "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31");
    printf("far ");
    return first(x) + 1;
}
int last_tail(int x) { return first(x); }
END
has _savegpr0_ nm last.o
link first.o gap.o gap.o last.o
prints 'far 42 7' run
