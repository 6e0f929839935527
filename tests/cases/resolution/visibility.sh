# A symbol gets the strictest visibility that any object gives it, even in a reference or a losing definition.
compile definitions.c -fPIC <<< 'int plain = 1, by_reference = 1, by_loser = 1, guarded = 1; PROTECTED int both = 1;'
compile others.c -fPIC <<'EOF'
extern HIDDEN int by_reference, both;
extern PROTECTED int guarded;
WEAK HIDDEN int by_loser;
int *table[] = {&by_reference, &both, &guarded};
EOF
for order in 'definitions.o others.o' 'others.o definitions.o'; do
    cc -shared $order -o out.so
    prints 'guarded plain table' exports out.so
    has 'PROTECTED .* guarded' readelf -W --dyn-syms out.so
    has ' d by_reference' symbols out.so
done
