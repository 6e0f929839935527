# The text of .gnu.warning.NAME is shown if NAME is used, and that of .gnu.warning if its object is linked.
# @differs on lld: it ignores these sections
compile old.c <<'END'
int risky(void) { return 0; }
int safe(void) { return 0; }
__asm__(".section .gnu.warning.risky; .string \"risky is risky\"; .previous");
END
compile whole.s <<< '.section .gnu.warning; .string "all of it"'
compile safe.c <<< 'int safe(void); int main(void) { return safe(); }'
compile risky.c <<< 'int risky(void); int main(void) { return risky(); }'
silently link safe.o old.o
succeeds link risky.o old.o
says 'risky\.o' 'risky is risky'
on sluice,bfd succeeds link safe.o old.o whole.o
on sluice,bfd says 'all of it'

# A shared library passes the warning on, for its own definition.
cc -c -fPIC old.c
cc -shared old.o -o libold.so
silently link safe.o libold.so
succeeds link risky.o libold.so
on sluice,bfd says 'risky is risky'
run
compile own.c <<< 'int risky(void) { return 0; }'
silently link risky.o own.o -Wl,--no-as-needed libold.so
