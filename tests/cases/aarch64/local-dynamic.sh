# Local-dynamic code finds its variables through `__tls_get_addr` or through a descriptor for the module's base.
# @for kind: static pie shared
# @differs on lld: it lacks these types
compile access.s <<'EOF'
    .globl by_call, by_descriptor
by_call: stp x29, x30, [sp, #-16]!
    adrp x0, :tlsldm:value; add x0, x0, :tlsldm_lo12_nc:value; bl __tls_get_addr; nop
    b 1f
by_descriptor: stp x29, x30, [sp, #-16]!
    adrp x0, :tlsdesc:_TLS_MODULE_BASE_; ldr x1, [x0, :tlsdesc_lo12:_TLS_MODULE_BASE_]; add x0, x0, :tlsdesc_lo12:_TLS_MODULE_BASE_
    .tlsdesccall _TLS_MODULE_BASE_; blr x1
    mrs x1, tpidr_el0; add x0, x0, x1
1:  add x0, x0, :dtprel_hi12:value, lsl #12; ldr w0, [x0, :dtprel_lo12_nc:value]
    ldp x29, x30, [sp], #16; ret
    .section .tdata, "awT"
    .balign 4; .skip 5000
value: .word 21
EOF
compile main.c <<< 'int by_call(void), by_descriptor(void); int main(void) { printf("%d\n", by_call() + by_descriptor()); }'
link main.o access.o
prints 42 run
