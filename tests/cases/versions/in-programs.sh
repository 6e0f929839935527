# Several version scripts add up, and apply to what a program exports.
echo 'V1 { global: one; local: *; };' > first
echo 'V2 { two; } V1;' > second
compile main.c <<< 'int one, two, three; int main(void) { puts("ran"); }'
link main.o -rdynamic -Wl,--version-script=first,--version-script=second
prints ran run
prints 'one@@V1 two@@V2' exports
has 'puts@GLIBC' imports
