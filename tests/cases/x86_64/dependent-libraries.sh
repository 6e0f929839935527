# --dependent-libraries searches the libraries that linked objects ask for, and those that their members ask for in turn.
# @for compiler: clang
# @differs on bfd gold: the option is lld's
compile inner.c <<< 'int inner(void) { return 40; }'
compile outer.c <<< $'#pragma comment(lib, "libinner.a")\nint inner(void); int outer(void) { return inner() + 2; }'
compile unused.c <<< $'#pragma comment(lib, "absent")\nint unused;'
compile main.c <<< $'#pragma comment(lib, "outer")\nint outer(void); int main(void) { printf("%d\\n", outer()); }'
archive libinner.a inner.o
archive libouter.a outer.o unused.o
link main.o -L. -Wl,--dependent-libraries
prints 42 run
fails link main.o unused.o -L. -Wl,--dependent-libraries
says absent
fails link main.o -L. -Wl,--no-dependent-libraries
