# --trace names the inputs, and -y those that define or use a symbol, even when the link fails.
compile main.c <<< 'int value(void); int main(void) { return value(); }'
compile value.c <<< 'int value(void) { return puts(""); }'
compile spare.c <<< 'int spare;'
archive libvalue.a value.o spare.o
has '^main\.o$' link main.o libvalue.a -Wl,--trace
on sluice,bfd has '^libvalue\.a$' link main.o libvalue.a -Wl,--trace
has 'value\.o' link main.o libvalue.a -Wl,-t,-t
lacks 'spare\.o' link main.o libvalue.a -Wl,-t,-t

succeeds link main.o libvalue.a -Wl,-y,value,--trace-symbol=puts
says 'main\.o: reference to value' 'libvalue\.a\(value\.o\): definition of value' 'libc\.so\.6: .*definition of puts'
fails link main.o -Wl,-y,value,-t
says 'main\.o: reference to value' '^main\.o$'
