# The -Bsymbolic options and dynamic lists decide which of a library's definitions a program can replace.
definitions() {
    echo "int data = $1; int function(void) { return $1; }"
    echo "WEAK int weak_data = $1; WEAK int weak_function(void) { return $1; }"
}
compile x.c -fPIC <<EOF
$(definitions 0)
void show(void) { printf("%d%d%d%d\n", data, function(), weak_data, weak_function()); }
EOF
compile main.c <<< "$(definitions 1) void show(void); int main(void) { show(); }"
replaced() { cc -shared x.o "$@" -o libx.so && link main.o libx.so && run; }
echo '{ function; };' > list
prints 1111 replaced
prints 0000 replaced -Wl,-Bsymbolic
has SYMBOLIC dynamic libx.so
prints 1010 replaced -Wl,-Bsymbolic-functions
prints 1111 replaced -Wl,-Bsymbolic,-Bno-symbolic
prints 0100 replaced -Wl,--dynamic-list=list
prints 'data function show weak_data weak_function' exports libx.so
prints 0100 replaced -Wl,-Bsymbolic,--export-dynamic-symbol=function
on sluice,lld prints 1011 replaced -Wl,-Bsymbolic-non-weak-functions
on sluice prints 0011 replaced -Wl,-Bsymbolic-non-weak
