# A link that fails replaces neither the output nor its debug file.
# @differs on bfd lld gold: it lacks the option
compile main.c -g <<< 'int main(void) { return 0; }'
link main.o -Wl,--separate-debug-file='my symbols'
has 'main.c' debug 'info line main'
sha256sum a.out 'my symbols' > before

compile other.c -g <<< 'int main(void) { return 1; }'
fails link other.o -Wl,--separate-debug-file='my symbols',--fatal-warnings,-e,absent
fails link other.o -Wl,--separate-debug-file='my symbols' -o missing/a.out
fails link other.o -Wl,--separate-debug-file=missing/symbols
says missing/symbols
fails link other.o -Wl,--separate-debug-file=./a.out
says 'also the output'
sha256sum --quiet -c before
run
