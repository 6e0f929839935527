# A program's variable does not replace a library's function of the same name, so other libraries still call that.
# @differs on lld gold: they export the variable
echo 'V1 { *; };' > versions
library libdefines.so -Wl,--version-script=versions <<< 'int count(void) { return 40; } int same(void) { return 0; }'
library libuses.so libdefines.so <<< 'int count(void), same(void); int sum(void) { return count() + same(); }'
compile main.c <<< 'int count = 7, sum(void); int same(void) { return 2; } int main(void) { printf("%d\n", sum()); }'
link main.o -Wl,--no-as-needed libuses.so libdefines.so
prints 42 run
prints same exports
