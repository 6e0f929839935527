# A plain foo takes the version that the script gives it, beside an older foo@V1.
echo 'V1 { local: old; }; V2 { foo; } V1;' > versions
library libx.so -Wl,--version-script=versions <<'EOF'
int foo(void) { return 2; }
int old(void) { return 1; }
__asm__(".symver old, foo@V1");
EOF
prints 'foo@@V2 foo@V1' exports libx.so
compile main.c <<< 'int foo(void); int main(void) { printf("%d\n", foo()); }'
link main.o libx.so
prints 2 run
