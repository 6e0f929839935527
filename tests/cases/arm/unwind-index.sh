# `.ARM.exidx` follows the addresses under any script, stops at code without an entry, and does not repeat itself.
function_with() { echo ".section .text.$1, \"ax\"; .globl $1; .type $1, %function; $1: .fnstart; $2; bx lr; .fnend"; }
compile code.s <<END
$(function_with _start '.save {r4, lr}; mov r0, #0; mov r7, #1; svc 0')
$(function_with a '.save {r5, lr}')
$(function_with b '.save {r5, lr}')
$(function_with c '.save {r6, lr}')
$(function_with unused '.save {r7, lr}')
.section .text.bare, "ax"; .globl __aeabi_unwind_cpp_pr0; .type bare, %function; bare: __aeabi_unwind_cpp_pr0: bx lr
.section .eh_frame, "a"; .word 0
.data; .word __exidx_start, __exidx_end
END
cat > layout.ld <<'END'
SECTIONS {
    .high 0x30000 : { KEEP(*(.text._start)) }
    .low 0x10000 : { KEEP(*(.text.c)) KEEP(*(.text.bare)) KEEP(*(SORT(.text.[ab]))) }
    __exidx_start = .; .ARM.exidx : { *(.ARM.exidx*) } __exidx_end = .;
    .data 0x40000 : { KEEP(*(.data)) }
}
END
entries() { readelf -u a.out | awk '/^0x/ { printf "%s%s", n++ ? " " : "", $1 ($NF ~ /cant/ ? "!" : "") }'; }
ld -T layout.ld --gc-sections -e _start code.o
run
on sluice prints '0x10000 0x10004! 0x10008 0x10010! 0x30000 0x30010!' entries
holds "$(segment EXIDX address) == $(address __exidx_start)"
holds "$(segment EXIDX memory-size) == $(address __exidx_end) - $(address __exidx_start)"
lacks r7 readelf -u a.out
lacks '0x1000c' entries
ld -T layout.ld --gc-sections -e _start --no-merge-exidx-entries code.o
has '0x1000c' entries
