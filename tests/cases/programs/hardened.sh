# Debian's build flags, with all hardening, give a program and a library that have each protection.
# @for compiler: gcc clang
flags() { DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --get "$1"; }
compile x.c -fPIC $(flags CPPFLAGS) $(flags CFLAGS) <<< 'void show(char *text) { char copy[8]; puts(strcpy(copy, text)); }'
compile main.c $(flags CPPFLAGS) $(flags CFLAGS) <<< 'void show(char *); int main(int n, char **v) { show(v[1]); }'
cc -shared x.o $(flags LDFLAGS) -Wl,-z,defs -o libx.so
link main.o libx.so $(flags LDFLAGS) -Wl,--as-needed
prints short run ./a.out short
has 'FLAGS_1.*PIE' dynamic
has '__stack_chk_fail@GLIBC' imports libx.so
has '__strcpy_chk@GLIBC' imports libx.so
for file in a.out libx.so; do
    has BIND_NOW dynamic "$file"
    lacks TEXTREL dynamic "$file"
    has GNU_RELRO segments "$file"
    has 'GNU_STACK.* RW ' segments "$file"
done
