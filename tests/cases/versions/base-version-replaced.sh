# `value@` is the value without a version, and a program that defines it replaces the library's.
# @differs on lld gold: they have no such spelling
echo 'V1 { global: value; ask; };' > script
library libvalue.so -Wl,--version-script=script <<< '
    int old(void) { return 1; } int new(void) { return 2; }
    __asm__(".symver old, value@; .symver new, value@@V1");'
compile main.c <<< 'int mine(void) { return 3; } __asm__(".symver mine, value@"); int main(void) { puts("ran"); }'
link main.o -Wl,--no-as-needed libvalue.so
prints ran run
has 'Base.* value$' objdump -T a.out
