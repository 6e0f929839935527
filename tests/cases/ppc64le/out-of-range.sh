# An offset that the small model cannot hold is an error, and so is a TLS call that cannot be rewritten whole.
# @differs on bfd lld gold: the wording is ours
compile start.s <<< '.globl _start; _start: ld 3, last@toc(2); .section .toc, "aw"; .skip 70000; last: .quad 0'
fails ld start.o
says 'R_PPC64_TOC16_DS against .* out of range: 372[0-9]+ is not in \[-32768, 32767\]'
compile unmarked.s <<'END'
    .globl _start, __tls_get_addr; _start: addi 3, 2, x@got@tlsgd; bl __tls_get_addr; nop; __tls_get_addr: blr
    .section .tbss, "awT"; x: .skip 4
END
fails ld unmarked.o
says 'unmarked.o.*cannot be rewritten'
