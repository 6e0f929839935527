# --defsym makes a name for a symbol, for an offset from one, or for a number.
# @for kind: static no-pie pie
compile member.c <<< 'int table[2] = {1, 2}; int function(void) { return 3; }'
archive lib.a member.o
compile main.c -fPIC <<'EOF'
extern int first, second, alias(void);
int main(void) { printf("%d %d %d\n", first, second, alias()); }
EOF
link -Wl,--defsym=first=table,--defsym,second=table+4,--defsym=alias=function,--defsym=number=0x10*4+2 \
    main.o lib.a -Wl,--gc-sections,-u,number
prints '1 2 3' run
has '0042 A number' symbols
fails link main.o lib.a -Wl,--defsym=first=nowhere,--defsym=second=0,--defsym=alias=0
says nowhere
