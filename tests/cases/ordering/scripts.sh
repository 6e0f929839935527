# Ordering options overrule --sort-section, but leave a script's SORT and the pieces of .init as they are.
# @differs on bfd gold: they lack the options
# @differs on lld: it moves all of these
compile main.c -ffunction-sections <<'END'
int second(void) { return 2; }
int third(void) { return 3; }
int first(void) { return 1; }
long sum = 1;
int main(void) { printf("%ld\n", sum * (first() + second() + third())); }
END
order() { nm -n a.out | awk '{ print $3 }' | grep -xE 'first|second|third' | xargs; }
echo third > chosen
link main.o -Wl,--sort-section=name,--symbol-ordering-file=chosen
prints 6 run
prints 'third first second' order

echo 'SECTIONS { .code : { KEEP(*(.init)) *(SORT(.text.*)) } } INSERT AFTER .text;' > script.ld
link main.o -T script.ld -Wl,--shuffle-sections=.init=-1,--shuffle-sections='.text*=-1'
prints 6 run
prints 'first second third' order
