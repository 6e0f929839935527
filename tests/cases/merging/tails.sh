# At -O2 a string that ends another one shares its bytes, unless it would lose its alignment there.
# @for kind: no-pie pie
# @only x86_64 i386: elsewhere the compiler aligns every string
compile strings.c -O1 -g <<'END'
const char *whole(void) { return "seahorse"; }
const int *wide_whole(void) { return L"seahorse"; }
__asm__(".section .rodata.str1.4,\"aMS\",%progbits,1\n.balign 4\n.string \"dragonfly\"\n"
        ".balign 4\n.globl aligned\naligned: .string \"fly\"\n.text");
END
compile main.c -O1 -g <<'END'
const char *whole(void);
const int *wide_whole(void);
extern const char aligned[];
int main(void) {
    const char *volatile tail = "horse", *volatile shorter = "se", *volatile head = "sea", *volatile kept = aligned;
    const int *volatile wide_tail = L"horse";
    printf("%s %s %s %s %ls %ls %s ", whole(), tail, shorter, head, wide_whole(), wide_tail, kept);
    printf("%d %d\n", tail == whole() + 3 && shorter == tail + 3, (int)((unsigned long)kept % 4));
}
END
link main.o strings.o -Wl,-O2
prints 'seahorse horse se sea seahorse horse fly 1 0' run
succeeds debug 'info address whole' 'info address wide_whole'
says '"whole" is a function' '"wide_whole" is a function'
link main.o strings.o -Wl,-O1
on sluice,lld prints 'seahorse horse se sea seahorse horse fly 0 0' run
