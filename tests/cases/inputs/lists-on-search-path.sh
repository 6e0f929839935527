# Version scripts and lists of symbols are looked for in the -L folders too.
# @differs on lld: it looks there only for version scripts
mkdir lists
echo 'V1 { global: a; local: *; };' > lists/versions
echo '{ a; };' > lists/names
library libx.so -Llists -Wl,--version-script=versions <<< 'int a, b;'
prints a@@V1 exports libx.so
compile main.c <<< 'int a, b; int main(void) { return 0; }'
for option in --dynamic-list --export-dynamic-symbol-list; do
    link main.o -Llists -Wl,$option=names
    prints a exports
    run
done
