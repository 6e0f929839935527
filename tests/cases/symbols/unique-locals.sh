# -z unique-symbol numbers the local symbols of each name.
# @differs on lld gold: they lack it
compile a.c <<< 'static int twin = 1; int a(void) { return twin; }'
compile main.c <<< 'static int twin = 2; int a(void); int main(void) { return twin - 2 * a(); }'
link a.o main.o -Wl,-z,unique-symbol
run
holds "$(address twin.0) < $(address twin.1)"
has ' T main$' symbols
