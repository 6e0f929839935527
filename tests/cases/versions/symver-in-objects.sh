# Within one link, foo@@V2 satisfies foo and foo@V2, and foo@V1 only itself, in an archive too.
# @for holder: objects archive
# @differs on lld with archive: its members do not answer to foo@V2
compile first.c -fPIC <<< 'int first(void) { return 1; } __asm__(".symver first, foo@V1");'
compile second.c -fPIC <<< 'int second(void) { return 2; } __asm__(".symver second, foo@@V2");'
compile user.c -fPIC <<'EOF'
int foo(void), foo_1(void), foo_2(void);
__asm__(".symver foo_1, foo@V1; .symver foo_2, foo@V2");
int main(void) { printf("%d %d %d\n", foo(), foo_1(), foo_2()); }
EOF
archive lib.a first.o second.o
if [[ $holder == archive ]]; then inputs=(lib.a); else inputs=(first.o second.o); fi
echo 'V1 {}; V2 {} V1;' > versions
cc -shared user.o "${inputs[@]}" -Wl,--version-script=versions,-z,defs -o libx.so
link libx.so
prints '2 1 2' run
