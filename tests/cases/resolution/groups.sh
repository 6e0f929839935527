# A group is searched until it yields nothing more, before any later archive is; it may be empty.
compile a1.c <<< 'int b1(void); int a1(void) { return b1(); }'
compile b1.c <<< 'int a2(void); int b1(void) { return a2(); }'
compile a2.c <<< 'int b2(void); int a2(void) { return b2(); }'
compile b2.c <<< 'int b2(void) { return 42; }'
compile late.c <<< 'int a2(void) { return 0; }'
archive a.a a1.o a2.o
archive b.a b1.o b2.o
archive late.a late.o
compile main.c <<< 'int a1(void); int main(void) { printf("%d\n", a1()); }'
link main.o -Wl,--start-group,--end-group '-Wl,-(' a.a b.a '-Wl,-)' late.a
prints 42 run
link main.o a.a b.a a.a b.a late.a
prints 42 run
