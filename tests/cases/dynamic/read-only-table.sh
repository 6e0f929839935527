# -z rodynamic puts .dynamic with the constants. The loader then has nowhere to leave its address for a debugger.
# @differs on bfd gold: they lack the keyword
library libvalue.so -Wl,-z,rodynamic <<< 'int value(void) { return 4; }'
compile main.c <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
link main.o libvalue.so -Wl,-z,rodynamic
prints 4 run
has '\.dynamic .* A ' sections
has 'DYNAMIC .* R  ' segments libvalue.so
lacks DEBUG dynamic
link main.o libvalue.so
has '\.dynamic .* WA ' sections
has ' d _DYNAMIC$' symbols
