# Nothing is folded or moved out of the place that a script has given it.
# @differs on bfd gold: they lack the options
# @differs on lld: it folds across the descriptions of one output section
compile main.c -ffunction-sections <<'END'
int fast_a(void) { return 1; }
int fast_b(void) { return 1; }
int fast_c(void) { return 2; }
int slow(void) { return 1; }
int other(void) { return 1; }
int main(void) { printf("%d\n", fast_a() + fast_b() + fast_c() + slow() + other()); }
END
echo 'SECTIONS { .mine : { *(.text.fast_*) border = .; *(.text.slow) } } INSERT AFTER .text;' > script.ld
printf 'slow\nfast_c\n' > order
link main.o -T script.ld -Wl,--icf=all,--symbol-ordering-file=order
prints 6 run
holds "$(address fast_c) < $(address fast_a) && $(address fast_a) == $(address fast_b)"
holds "$(address fast_b) < $(address border) && $(address border) <= $(address slow)"
holds "$(address other) < $(section .mine address)"
