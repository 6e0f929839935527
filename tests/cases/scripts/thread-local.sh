# Offsets of thread-local variables do not depend on there being a PT_TLS: bare-metal code sets the block up itself.
source "$harness_folder/scripts.sh"
# There eu-elflint misses the PT_TLS for both variables in our output, and for only one in GNU ld's.
[[ $machine != ppc64le && $machine != riscv64 ]] || export SLUICE_TEST_AUDITS=repeat
compile a.c -O1 -fno-pie -fno-asynchronous-unwind-tables -fcf-protection=none -ftls-model=local-exec <<'END'
__thread int first = 1, second ALIGNED(32);
int sum(void) { return first + second; }
END
sections='SECTIONS { .text 0x10000 : { *(.text) } :all .tdata : { *(.tdata) } .tbss : { *(.tbss) } }'
echo "PHDRS { all PT_LOAD; } $sections" > without.ld
echo "${sections/:all/}" > with.ld
ld -e 0 -T with.ld a.o -o with
ld -e 0 -T without.ld a.o -o without
ld -e 0 -T with.ld a.o --oformat=binary -o flat
objcopy -O binary with with.bin
objcopy -O binary without without.bin
cmp with.bin without.bin
on sluice cmp with.bin flat
