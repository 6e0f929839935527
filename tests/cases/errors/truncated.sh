# An object, archive or library that is cut short anywhere is an error that names it.
# @for input: x.o lib.a libx.so
compile x.c -fPIC <<< 'int x = 1;'
compile user.c -fPIC <<< 'extern int x; int *user = &x;'
archive lib.a x.o
cc -shared x.o -o libx.so
mkdir foreign
size=$(stat -c %s "$input")
for length in 5 20 63 100 $((size / 2)) $((size - 10)); do
    head -c "$length" "$input" > foreign/short
    fails ld -shared -z defs user.o foreign/short
    says foreign/short
done
