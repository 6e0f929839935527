# gold's --section-ordering-file puts the listed sections last. An exact name beats a pattern.
# @differs on bfd lld: it lacks the option
compile main.c -ffunction-sections <<'END'
int a1(void) { return 1; }
int a2(void) { return 2; }
int b(void) { return 3; }
int c(void) { return 4; }
int main(void) { printf("%d\n", a1() + a2() + b() + c()); }
END
printf '.text.c\n.text.a*\n.text.b\n.text.a1\n' > order
link main.o -Wl,--section-ordering-file=order
prints 10 run
prints 'main c a2 b a1' xargs < <(nm -n a.out | awk '{ print $3 }' | grep -xE 'a1|a2|b|c|main')

echo '.text : { *(.text.c) }' > script
on sluice fails link main.o -Wl,--section-ordering-file=script
on sluice says 'script:1:1: unsupported'
