# .eh_frame ends with a zero length even when it holds no record, because start-up code walks it.
# @for kind: static pie
# @for tables: -fasynchronous-unwind-tables -fno-asynchronous-unwind-tables
# @only x86_64: it needs musl's start-up code
compile begin.s <<< $'.section .eh_frame,"a"\n.globl frames\nframes:'
compile main.c "$tables" <<'EOF'
extern const char frames[];
int main(void) {
    const char *record = frames;
    while (*(uint32_t *)record) record += 4 + *(uint32_t *)record;
    puts("ended");
}
EOF
c_driver[0]=musl-gcc
link begin.o main.o -Wl,--gc-sections
prints ended run
last=$(($(section .eh_frame offset) + $(section .eh_frame size) - 4))
prints ' 00 00 00 00' od -An -tx1 -j "$last" -N4 a.out
