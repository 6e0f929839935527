# A note keeps what it refers to even if it is not loaded. SystemTap probes rely on that for `.stapsdt.base`.
compile note.s <<'EOF'
    .section .note.probe, "", %note
    .long 4, 8, 3
    .asciz "abc"
    .dc.a probe_base
    .skip 16 + 8 - (. - .note.probe)
    .section .probe.base, "a"
probe_base: .byte 0
EOF
compile main.c <<< 'int main(void) {}'
link main.o note.o -Wl,--gc-sections
has probe_base symbols
