# A version script gives symbols their versions or hides them, and a program requires the versions that it uses.
cat > versions <<'EOF'
V1 { global: old; local: *; };
/* The second release. */
V2 { new_*; } V1;
EOF
library libx.so -Wl,--version-script=versions <<< 'int inner = 20; int old(void) { return inner; } int new_data = 22, new_unused;'
prints 'new_data@@V2 new_unused@@V2 old@@V1' exports libx.so
has 'BASE .* libx.so' readelf -V libx.so
on sluice,bfd has 'Parent 1: V1' readelf -V libx.so
lacks inner relocations libx.so
compile main.c <<< 'extern int old(void), new_data; int main(void) { printf("%d\n", old() + new_data); }'
link main.o libx.so
prints 42 run
echo 'V1 { *; };' > versions
cc -shared libx.so.o -Wl,--version-script=versions -o libx.so
fails run
says "V2' not found"
