# Options say what R_ARM_TARGET1 and R_ARM_TARGET2 are, and whether `bx` is replaced.
compile start.s -march=armv4 -mfloat-abi=soft -Wa,--fix-v4bx <<'END'
    .globl _start, value
_start: adr r1, 1f; bx r1
1:  mov r0, #0; mov r7, #1; svc 0
    .data
words: .word value(target1), value(target2)
value: .word 0
END
words() { od -An -td4 -N8 -j "$(($(section .data offset)))" a.out | xargs; }
ld -m armelf_linux_eabi --target2=rel start.o
prints "$(($(address value))) 4" words
has bx disassembly _start
ld --target1-rel --target2=abs --fix-v4bx start.o
prints "8 $(($(address value)))" words
lacks bx disassembly _start
run
