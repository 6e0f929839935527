# Cortex-M code has no Arm instructions to fall back on. It calls from flash into RAM and back.
# @for processor: cortex-m0 cortex-m3
flags=(-mcpu="$processor" -mthumb -mfloat-abi=soft -fno-pie -O1 -ffreestanding)
cat > main.c <<'END'
int counter = 30;
__attribute__((noinline)) int in_flash(int x) { return x + counter; }
__attribute__((section(".ram"), noinline)) int in_ram(int x) { return in_flash(x) + 2; }
void reset(void) {
    register int status __asm__("r0") = in_ram(10);
    __asm__ volatile("movs r7, #1; svc 0" :: "r"(status));
}
__asm__(".section .vectors, \"a\"; .balign 4; .word reset, reset + 1");
END
gcc -c "${flags[@]}" -masm-syntax-unified main.c
cat > memory.ld <<'END'
MEMORY { FLASH (rx) : ORIGIN = 0x8000000, LENGTH = 64K  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 16K }
ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) } > FLASH
    .ram : { *(.ram) } > RAM
    .data 0x20001000 : { *(.data*) } > RAM
}
END
ld -T memory.ld main.o
# The emulator of programs cannot be a Cortex-M, so the instructions are checked apart.
ends_with 42 run
lacks '^ *[0-9a-f]+:\s+[0-9a-f]{8}\s+[a-z]|blx' objdump -d a.out
[[ $processor != cortex-m0 ]] || lacks movw objdump -d a.out
has 'soft-float ABI' readelf -h a.out
has 'Microcontroller' readelf -A a.out
vectors=($(od -An -td4 -N8 -j "$(($(section .text offset)))" a.out))
holds "vectors[0] % 2 == 1 && vectors[0] == vectors[1]"
