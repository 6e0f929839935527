# --disable-new-dtags is for loaders that know DT_BIND_NOW and DT_SYMBOLIC, but not DT_FLAGS.
# @differs on lld gold: they keep DT_FLAGS
library libx.so -Wl,--disable-new-dtags,-z,now,-Bsymbolic <<< 'int x = 42;'
has '\(BIND_NOW\)' dynamic libx.so
has '\(SYMBOLIC\)' dynamic libx.so
lacks '\(FLAGS\)' dynamic libx.so
compile main.c <<< 'extern int x; int main(void) { printf("%d\n", x); }'
link main.o libx.so
prints 42 run
