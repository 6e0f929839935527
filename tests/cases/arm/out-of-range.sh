# A short branch gets no thunk, and the error gives the distance and the limits.
# @differs on bfd lld gold: the wording is ours
compile short.s <<< '.thumb; .globl _start; _start: .reloc ., R_ARM_THM_JUMP11, distant; .short 0xe7fe'
compile distant.s <<< '.thumb; .skip 4096; .globl distant; .thumb_func; distant: bx lr'
fails ld short.o distant.o
says 'R_ARM_THM_JUMP11 against distant out of range: 409. is not in \[-2048, 2047\]'
compile arm.s <<< '.arm; .globl distant; .type distant, %function; distant: bx lr'
fails ld short.o arm.o
says 'distant cannot change between Arm and Thumb'
