# A common symbol that --exclude-libs hides stays the program's own, whatever a library defines.
library libdata.so <<< 'int value = 5; int theirs(void) { return value; }'
compile common.c -fcommon <<< 'int value; int ours(void) { return value; }'
archive libcommon.a common.o
compile main.c <<< 'int ours(void), theirs(void); int main(void) { printf("%d %d\n", ours(), theirs()); }'
for order in 'libcommon.a libdata.so' 'libdata.so libcommon.a'; do
    link main.o $order -Wl,--exclude-libs,ALL
    prints '0 5' run
done
