# The loader must bind a function at once if it keeps more registers than the lazy binder does.
compile callee.s <<< '.globl special; .variant_cc special; .type special, @function; special: li a0, 0; ret'
cc -shared callee.o -o libcallee.so
compile main.c <<< 'int special(void); int main(void) { return special(); }'
link main.o libcallee.so
run
has RISCV_VARIANT_CC dynamic
