# Calls, jumps and conditional jumps go between Arm and Thumb functions, near and far, on each architecture.
# @for architecture: armv4t armv5te armv7-a
# @for gap: 0 33
compile start.s -march=$architecture -mfloat-abi=soft <<'END'
    .syntax unified
    .globl _start, arm_one; .type arm_one, %function
    .arm
_start: mov r0, #0
    bl thumb_calls; bl arm_two; bl jump; bl conditional
    cmp r0, r0; bleq thumb_ten; cmp r0, r0; blne thumb_ten
    .weak absent; bl absent
    mov r7, #1; svc 0
jump: b thumb_ten
conditional: cmp r0, r0; beq thumb_ten
arm_one: add r0, #1; bx lr
    .thumb
    .globl thumb_four; .thumb_func
thumb_four: adds r0, #4; bx lr
END
compile gap.s -march=$architecture -mfloat-abi=soft <<< ".section .text.gap, \"ax\", %nobits; .skip $gap << 19"
compile far.s -march=$architecture -mfloat-abi=soft <<'END'
    .syntax unified
    .globl thumb_calls, thumb_ten, arm_two; .type arm_two, %function; .weak absent
    .thumb
    .thumb_func
thumb_calls: push {r4, lr}; bl arm_one; nop; bl arm_one; bl thumb_four; bl absent; pop {r4}; pop {r1}; bx r1
    .thumb_func
thumb_ten: adds r0, #10; bx lr
    .arm
arm_two: add r0, #1; b arm_one
END
ld start.o gap.o gap.o far.o
declare -A processors=([armv4t]=ti925t [armv5te]=arm926 [armv7-a]=cortex-a9)
ends_with 38 qemu-arm -cpu "${processors[$architecture]}" a.out
