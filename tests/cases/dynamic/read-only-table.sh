# -z rodynamic puts .dynamic with the constants. The loader then has nowhere to leave its address for a debugger.
# @differs on bfd gold: they lack the keyword
keywords=-z,rodynamic
# There the loader writes to an entry that lazy binding needs.
[[ $machine != ppc64le ]] || keywords+=,-z,now
library libvalue.so -Wl,$keywords <<< 'int value(void) { return 4; }'
compile main.c <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
[[ $machine != ppc64le ]] || on sluice fails link main.o libvalue.so -Wl,-z,rodynamic
link main.o libvalue.so -Wl,$keywords
prints 4 run
has '\.dynamic .* A ' sections
has 'DYNAMIC .* R  ' segments libvalue.so
lacks DEBUG dynamic
link main.o libvalue.so
has '\.dynamic .* WA ' sections
has ' d _DYNAMIC$' symbols
