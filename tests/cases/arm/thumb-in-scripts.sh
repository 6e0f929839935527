# A script sees a Thumb function's address without bit 0. A symbol that it derives from one gets the bit back.
# @differs on lld: its scripts see the bit
compile main.s <<'END'
.syntax unified
.thumb
.globl handler, _start
.type handler, %function
handler: movs r7, #1
    svc 0
.type _start, %function
_start: movs r0, #40
    ldr r1, =vectors
    ldr r2, =alias
    ldr r1, [r1]
    cmp r1, r2
    it eq
    addeq r0, #2
    bx r1
END
cat > script.ld <<'END'
ENTRY(_start)
SECTIONS {
    .text 0x10000 : { *(.text) . = ALIGN(4); vectors = .; LONG(handler + 1) }
    alias = handler;
    inside = handler + 2;
    ASSERT(handler == ADDR(.text), "the handler comes first")
}
END
ld -T script.ld main.o
ends_with 42 run
has '00010003 .* FUNC .* inside' readelf -s a.out
