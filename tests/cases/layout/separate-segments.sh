# -z separate-loadable-segments starts each segment on a page of its own, in the file too.
# @differs on bfd gold gnu-script: the keyword is lld's, for its own layout
compile main.c <<< 'int value = 5; int main(void) { printf("%d\n", value); }'
link main.o -Wl,-z,separate-loadable-segments
prints 5 run
for offset in $(segments | awk '$1 == "LOAD" { print $2 }'); do holds "$offset % $(segment LOAD alignment) == 0"; done
