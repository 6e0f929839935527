# A common symbol that takes the place of a library's zeroed variable gets its size and alignment, even if that
# library is loaded only for the sake of another.
# @differs on lld gold: they take only the size, and only from a library that is needed
library libx.so <<< 'char first[3] ALIGNED(64), second[3] ALIGNED(64);'
library liby.so -Wl,--no-as-needed libx.so <<< 'int zero(void) { return 0; }'
compile main.c -fcommon <<< 'char first, second; int zero(void); int main(void) { return (ADDRESS(&first) | ADDRESS(&second)) % 64 + zero(); }'
for option in --no-as-needed --as-needed; do
    link main.o -Wl,$option libx.so liby.so
    run
    has '0003 B first' nm -S a.out
done
