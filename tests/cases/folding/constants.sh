# Folded constants take their dynamic relocations with them, and what stays has the strictest alignment.
# @for packing: none relr
# @differs on lld with relr: it does not ask for the version that glibc wants with RELR
# @differs on bfd: it does not fold
# @except riscv64 relr: eu-elflint does not know RELR, and neither reference can link it there to say so
compile tables.c -fdata-sections -ffunction-sections <<'END'
static int seven(void) { return 7; }
void *const loose[] = {seven, puts};
__attribute__((aligned(4096))) void *const strict[] = {seven, puts};
void *writable_a[] = {seven}, *writable_b[] = {seven};
END
compile main.c <<'END'
extern void *const loose[], *const strict[], *writable_a[], *writable_b[];
int main(void) {
    writable_a[0] = 0;
    printf("%d %d %d\n", ((int (*)(void))loose[0])(), strict[1] == puts, writable_b[0] == strict[0]);
}
END
link main.o tables.o -Wl,--icf=all,--ignore-data-address-equality,--pack-dyn-relocs="$packing"
prints '7 1 1' run
holds "$(address loose) == $(address strict) && $(address strict) % 4096 == 0"
