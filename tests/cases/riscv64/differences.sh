# A difference of labels is worked out after the code between them has shrunk, in each size of field.
# @for kind: no-pie shared
# @differs on bfd: binutils 2.40 does not know the ULEB128 relocations
llvm-mc-19 -triple=riscv64 -mattr=+relax,+c,+d -target-abi=lp64d -filetype=obj -o lengths.o <<'EOF'
leaf: ret
.globl start, end, lengths
start: .rept 40; call leaf; .endr
end: ret
.section .rodata
lengths: .quad end - start; .word end - start; .half end - start; .byte end - start; .uleb128 end - start
.section .debug_sizes; .uleb128 end - start; .byte 0x55
EOF
compile main.c -fPIC <<'EOF'
extern struct { long a; int b; short c; unsigned char d, leb[2]; } lengths;
int main(void) { printf("%ld %d %d %d %x %x\n", lengths.a, lengths.b, lengths.c, lengths.d, lengths.leb[0], lengths.leb[1]); }
EOF
link main.o lengths.o
prints '160 160 160 160 a0 1' run
has ' a00155 ' readelf -x .debug_sizes "$output"

llvm-mc-19 -triple=riscv64 -filetype=obj -o short.o <<'EOF'
.globl _start; _start: .skip 200; 1:
.data; .reloc ., R_RISCV_SET_ULEB128, 1b; .reloc ., R_RISCV_SUB_ULEB128, _start; .byte 0
EOF
fails ld short.o
says 'short.o.*R_RISCV_SET_ULEB128.*200 is not in \[0, 127\]'
