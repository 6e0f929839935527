# Thunks work under a script: between output sections, beyond 4 GiB, and to an absolute symbol.
# @for marks: none bti
# @differs on bfd lld with bti: their thunks do not land on a mark
compile start.s <<EOF
    .globl _start, back
_start: mov x0, #0; bl near; bl far; bl number; b back
    .section .text.back, "ax"
back: mov x8, #93; svc #0
    .section .near, "ax"
near: add x0, x0, #2; ret
    .section .far, "ax"
far: add x0, x0, #10; ret
    .section .fixed, "ax"
    bti c; add x0, x0, #30; ret
EOF
cat > far.ld <<'EOF'
SECTIONS {
    .text 0x400000 : { *(.text*) text_end = .; }
    .near 0x20000000 : { *(.near) }
    .fixed 0x30000000 : { *(.fixed) }
    .far 0x300000000 : { *(.far) }
}
number = 0x30000000;
EOF
flags=()
[[ $marks == none ]] || flags=(-z force-bti)
ld -T far.ld start.o "${flags[@]}"
ends_with 42 run
holds "$(address text_end) == $(section .text address) + $(section .text size)"
