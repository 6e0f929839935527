# Labels in empty `.eh_frame` sections, before and after the other inputs, enclose the records.
# @for kind: static
# @except arm: it unwinds by .ARM.exidx
compile first.s <<< '.section .eh_frame, "a"; .globl frames_start; frames_start:'
compile main.c -fasynchronous-unwind-tables <<< 'extern char frames_start[], frames_end[]; int main(void) { return frames_end - frames_start <= 0; }'
compile last.s <<< '.section .eh_frame, "a"; .globl frames_end; frames_end:'
link first.o main.o last.o
run
