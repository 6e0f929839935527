# The table has each control object once, whatever its names: those in sections, then commons, then copies.
# @differs on bfd lld gold: they make no such table
# @for kind: no-pie
# @except ppc64le: its code needs no copy of a variable
library libvars.so <<< 'long copied __asm__("__emutls_v.copied") = 3;'
compile main.c -fcommon <<'END'
extern long *__start_emutls_vars[], *__stop_emutls_vars[], copied __asm__("__emutls_v.copied");
long tentative __asm__("__emutls_v.tentative"), plain __asm__("__emutls_v.plain") = 1;
extern long alias __asm__("__emutls_v.alias") __attribute__((alias("__emutls_v.plain")));
int main(void) {
    tentative = copied - 1;
    for (long **control = __start_emutls_vars; control < __stop_emutls_vars; control++) printf("%ld", **control);
}
END
link main.o -L. -lvars
prints 123 run
