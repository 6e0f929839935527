# A function stays if the program can read something about it that the compiler put elsewhere.
# @differs on bfd: it does not fold
# @differs on lld: it folds them, and drops the second one's entry
compile main.c -ffunction-sections <<'END'
int one(void) { return 1; }
int other(void) { return 1; }
__asm__(".section facts,\"ao\",%progbits,one\n.byte 1\n.section facts,\"ao\",%progbits,other\n.byte 2\n.text");
extern const char __start_facts[], __stop_facts[];
int main(void) { printf("%d %d\n", one() + other(), (int)(__stop_facts - __start_facts)); }
END
link main.o -Wl,--icf=all
prints '2 2' run
holds "$(address one) != $(address other)"
