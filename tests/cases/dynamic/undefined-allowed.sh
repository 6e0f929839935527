# A library may leave names undefined unless -z defs is given; a program may if asked to.
# @for kind: no-pie
compile x.c -fPIC <<< 'void missing(void); int main(int n) { if (n > 1) missing(); puts("ran"); }'
silently cc -shared x.o -o libx.so
has missing imports libx.so
for option in -z,defs --no-undefined; do
    fails cc -shared x.o -Wl,"$option" -o libx.so
    says missing
done
silently cc -shared x.o -Wl,-z,defs,-z,undefs -o libx.so
succeeds link x.o -Wl,--warn-unresolved-symbols
says 'warning.*missing'
prints ran run
fails link x.o -Wl,--warn-unresolved-symbols,--fatal-warnings
silently link x.o -Wl,--unresolved-symbols=ignore-all
prints ran run
