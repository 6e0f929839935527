# With foo@V1 and foo@@V2, a plain reference gets the default, a versioned one its own, and old programs the old.
# @for compiler: gcc clang
echo 'V1 { foo; };' > versions
library libx.so -Wl,--version-script=versions <<< 'int foo(void) { return 1; }'
compile plain.c <<< 'int foo(void); int main(void) { printf("%d\n", foo()); }'
link plain.o libx.so -o old

echo 'V1 { global: foo; local: *; }; V2 { foo; } V1;' > versions
library libx.so -Wl,--version-script=versions,--gc-sections <<'EOF'
int first(void) { return 1; }
int second(void) { return 2; }
__asm__(".symver first, foo@V1; .symver second, foo@@V2");
EOF
prints 'foo@@V2 foo@V1' exports libx.so
prints 1 run ./old
compile both.c <<'EOF'
int foo(void), foo_1(void), foo_2(void);
__asm__(".symver foo_1, foo@V1; .symver foo_2, foo@V2");
int main(void) { printf("%d %d %d\n", foo(), foo_1(), foo_2()); }
EOF
link both.o libx.so
prints '2 1 2' run
