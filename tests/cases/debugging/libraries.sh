# gdb finds a shared library through DT_DEBUG, and reads thread-local variables of both modules.
# @only x86_64 i386: gdb cannot find thread-local variables through an emulator
compile x.c -g -fPIC <<< $'__thread int pad = 1, theirs = 40;\nint get(void) {\n    return theirs;\n}'
cc -shared x.o -o libx.so
compile main.c -g <<< '__thread int gap = 1, ours = 2; int get(void); int main(void) { return get() + ours - 42; }'
link main.o -L. -lx
succeeds debug 'set breakpoint pending on' 'break x.c:3' run 'print theirs' 'print ours'
says 'get \(\) at x.c:3' '\$1 = 40' '\$2 = 2'
