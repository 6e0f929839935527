# --wrap redirects references in IR as it does native ones.
# @for compiler: gcc clang
# @differs on gold with gcc: it lets the compiler drop the wrapper
# @differs on lld with gcc: it cannot read GCC's IR
compile main.c -O2 -flto <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
compile wrapper.c -O2 -flto <<< 'int __real_value(void); int __wrap_value(void) { return __real_value() + 1; }'
compile value.c <<< 'int value(void) { return 1; }'
link -O2 -flto main.o wrapper.o value.o -Wl,--wrap=value
prints 2 run
