# --warn-backrefs also reports the references of IR and of shared libraries.
# @differs on bfd lld gold: they fail, or say nothing
compile early.c -flto <<< 'int early(void) { return 42; }'
compile main.c -flto <<< 'int early(void); int main(void) { printf("%d\n", early()); }'
archive libearly.a early.o
succeeds link -flto libearly.a main.o -Wl,--warn-backrefs
says 'main.o: .*early'
prints 42 run
fails link -flto libearly.a main.o -Wl,--warn-backrefs,--fatal-warnings

library libfirst.so <<< 'int first(void) { return 42; }'
library libsecond.so <<< 'int first(void); int second(void) { return first(); }'
compile user.c <<< 'int second(void); int main(void) { printf("%d\n", second()); }'
succeeds link user.o -L. -Wl,--as-needed,--warn-backrefs -lfirst -lsecond
says 'libsecond.so: .*first'
prints 42 run
