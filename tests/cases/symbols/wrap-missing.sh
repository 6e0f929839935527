# A wrapped name needs a wrapper, but needs no definition of its own if nothing calls __real_NAME.
compile main.c <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
compile wrapper.c <<< 'int __wrap_value(void) { return 42; }'
compile real.c <<< 'int value(void) { return 0; }'
archive lib.a real.o
link main.o wrapper.o -Wl,--wrap=value
prints 42 run
fails link main.o lib.a -Wl,--wrap=value
says __wrap_value
