# A TLS sequence that cannot be rewritten is an ordinary error.
compile odd.s <<'EOF'
    .globl main
main:
    lea counter@tlsld(%rip), %rdi
    nop
    call __tls_get_addr@PLT
    ret
    .section .tbss, "awT", @nobits
counter: .zero 4
EOF
fails link odd.o
lacks 'internal error' cat messages
says R_X86_64_TLSLD
