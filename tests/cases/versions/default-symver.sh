# --default-symver versions exports with the soname, also under an anonymous version script.
# @differs on lld gold: they lack the option
# eu-elflint dislikes a version that is named like the library, and stumbles over GNU ld's in another way.
export SLUICE_TEST_AUDITS=repeat
library libx.so -Wl,--default-symver <<< 'int one = 1, two = 2;'
prints 'one@@libx.so two@@libx.so' exports libx.so
echo '{ global: one; local: *; };' > versions
library libx.so -Wl,--default-symver,--version-script=versions <<< 'int one = 1, two = 2;'
prints 'one@@libx.so' exports libx.so
compile main.c <<< 'extern int one; int main(void) { printf("%d\n", one); }'
link main.o libx.so
prints 1 run
