# After --copy-dt-needed-entries, a library's own dependencies may define names, and are needed if they do.
# @differs on lld: it ignores the option
library libdeep.so <<< 'int deep = 40;'
library libidle.so -Wl,--no-as-needed -L. -ldeep <<< 'int idle;'
library libtop.so -Wl,--no-as-needed,-rpath-link,. -L. -lidle <<< 'int top = 2;'
compile main.c <<< 'extern int top, deep; int main(void) { printf("%d\n", top + deep); }'
link main.o -L. -Wl,-rpath-link,.,--copy-dt-needed-entries -ltop
prints 42 run
has 'libtop.so .*libdeep.so' needed
lacks libidle needed
fails link main.o -L. -Wl,-rpath-link,. -ltop -Wl,--copy-dt-needed-entries
fails link main.o -L. -Wl,-rpath-link,.,--copy-dt-needed-entries,--no-copy-dt-needed-entries -ltop
