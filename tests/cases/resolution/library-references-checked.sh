# A name that nothing defines is an error whichever library wants it, and whatever that library depends on.
# @for wanted: outer inner
compile main.c <<< 'int outer(void); int main(void) { return outer(); }'
inner='int inner(void) { return 0; }' outer='int inner(void), absent(void); int outer(void) { return inner() + absent(); }'
case $wanted in
    inner) inner='int absent(void); int inner(void) { return absent(); }' outer='int inner(void); int outer(void) { return inner(); }' ;;
esac
library libinner.so <<< "$inner"
library libouter.so -L. -linner <<< "$outer"
fails link main.o -L. -louter -Wl,-rpath-link,.
says absent
