# A filter library (-F) or an auxiliary filter (-f) hands its symbols to the library that it names.
library libreal.so <<< 'int which(void) { return 42; }'
compile main.c <<< 'int which(void); int main(void) { printf("%d\n", which()); }'
library libx.so -Wl,-F,libreal.so <<< 'int which(void) { return 0; }'
link main.o libx.so
prints 42 run
library libx.so -Wl,-f,libabsent.so,--auxiliary=libreal.so <<< 'int which(void) { return 0; }'
has 'AUXILIARY.*libabsent' dynamic libx.so
prints 42 run
