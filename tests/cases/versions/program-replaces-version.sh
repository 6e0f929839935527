# A program's `value@V1` is exported if a library uses that version of the name.
echo 'V1 { value; };' > versions
library libvalue.so -Wl,--version-script=versions <<< 'int value(void) { return 1; }'
library libuser.so libvalue.so <<< 'int value(void); int use(void) { return value(); }'
compile main.c <<'EOF'
int use(void);
int replacement(void) { return 2; }
__asm__(".symver replacement, value@V1");
int main(void) { printf("%d\n", use()); }
EOF
link main.o libuser.so libvalue.so
prints 2 run
