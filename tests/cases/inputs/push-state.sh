# --push-state and --pop-state save and restore --as-needed, --whole-archive and -Bstatic, and nest.
for name in a b c d; do
    compile "$name.c" -fPIC <<< "int $name;"
    archive "lib$name.a" "$name.o"
    cc -shared "$name.o" -o "lib$name.so"
done
ld -shared -o out.so -L. --push-state --as-needed -la --push-state -Bstatic --whole-archive -lb \
    --pop-state -lc libc.a --pop-state -ld
prints libd.so needed out.so
prints b exports out.so
