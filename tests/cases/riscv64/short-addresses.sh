# `lui` is compressed for a low address, and goes for one near 0 or for one of the first thread-local variables.
# @for kind: static
compile forms.s <<'EOF'
.macro function name
.globl \name; .type \name, @function; \name:
.endm
function tiny; lui a0, %hi(at_tiny); addi a0, a0, %lo(at_tiny); ret; .size tiny, . - tiny
function low; lui a0, %hi(at_low); addi a0, a0, %lo(at_low); ret; .size low, . - low
function high; lui a0, %hi(at_high); addi a0, a0, %lo(at_high); ret; .size high, . - high
function local; lui a0, %tprel_hi(value); add a0, a0, tp, %tprel_add(value); lw a0, %tprel_lo(value)(a0); ret
.size local, . - local
EOF
compile main.c <<< '__thread int value = 5; long tiny(void), low(void), high(void), local(void);
                    int main(void) { printf("%lx %lx %lx %ld\n", tiny(), low(), high(), local()); }'
link main.o forms.o -Wl,--defsym=at_tiny=0x123,--defsym=at_low=0x9abc,--defsym=at_high=0x7654321
prints '123 9abc 7654321 5' run
size_of() { nm -S a.out | awk -v name="$1" '$4 == name { print "0x" $2 }'; }
holds "$(size_of tiny) == 6 && $(size_of low) == 8 && $(size_of high) == 10 && $(size_of local) == 6"
