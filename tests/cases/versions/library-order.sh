# The first library with a plain or default foo supplies it; one with only foo@V1 does not.
echo 'V1 { foo; };' > versions
library libplain.so <<< 'const char *foo(void) { return "plain"; }'
library libdefault.so -Wl,--version-script=versions <<< 'const char *foo(void) { return "default"; }'
library libold.so -Wl,--version-script=versions <<< 'const char *old(void) { return "old"; } __asm__(".symver old, foo@V1");'
compile main.c <<< 'const char *foo(void); int main(void) { puts(foo()); }'
link main.o -Wl,--no-as-needed libplain.so libdefault.so
prints plain run
has '^foo$' imports
link main.o -Wl,--no-as-needed libdefault.so libplain.so
prints default run
has '^foo@V1$' imports
link main.o -Wl,--as-needed libold.so libplain.so
prints plain run
fails link main.o libold.so
says foo
