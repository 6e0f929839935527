# Each way to form an address gives the same one, also after a partial link has moved its addend.
# @for step: direct partial
compile start.s -march=armv7-a+fp <<'END'
    .syntax unified
    .macro check register; cmp \register, r4; bne wrong; .endm
    .globl _start; .arm
_start: ldr r4, =value + 4
    movw r1, #:lower16:value + 4; movt r1, #:upper16:value + 4; check r1
    movw r1, #:lower16:value + 4 - (1f + 8); movt r1, #:upper16:value + 4 - (1f + 8); 1: add r1, pc; check r1
    add r1, pc, #:pc_g0_nc:(value - 4); add r1, #:pc_g1_nc:(value); add r1, #:pc_g2:(value + 4); check r1
    add r2, pc, #:pc_g0_nc:(value - 4); add r2, #:pc_g1_nc:(value); ldr r1, [r2, #:pc_g2:(value + 4)]; check r1
    add r2, pc, #:pc_g0_nc:(value - 4); add r2, #:pc_g1_nc:(value); ldrd r0, r1, [r2, #:pc_g2:(value + 4)]; check r0
    add r2, pc, #:pc_g0_nc:(value - 4); add r2, #:pc_g1_nc:(value); vldr s0, [r2, #:pc_g2:(value + 4)]
    vmov r1, s0; check r1
    blx thumb
wrong: mov r0, #1; mov r7, #1; svc 0
    .ltorg
    .thumb; .thumb_func
thumb: movw r1, #:lower16:value + 4; movt r1, #:upper16:value + 4; check r1
    movs r1, #:upper8_15:value + 4; lsls r1, #8; adds r1, #:upper0_7:value + 4; lsls r1, #8
    adds r1, #:lower8_15:value + 4; lsls r1, #8; adds r1, #:lower0_7:value + 4; check r1
    .reloc ., R_ARM_THM_PC12, pool; ldr.w r1, [pc, #-4]; check r1
    .reloc ., R_ARM_THM_PC8, pool; ldr.n r1, [pc, #1020]; check r1
    .reloc ., R_ARM_THM_ALU_PREL_11_0, pool; subw r1, pc, #4; ldr r1, [r1]; check r1
    beq.w right
    b wrong
    .section .text.right, "ax"; .thumb_func
right: movs r0, #0; movs r7, #1; svc 0
    .balign 4
pool: .word value + 4
    .data; .balign 8; .skip 4
value: .word 0, value + 4, 0
END
compile first.s <<< '.text; nop; .data; .skip 24'
objects=(first.o start.o)
[[ $step == direct ]] || { ld -r "${objects[@]}" -o both.o && objects=(both.o); }
ld "${objects[@]}"
run
