# --why-extract names the reference for which each member was linked. A weak one is never the reason.
# @differs on bfd gold: they lack the option
compile weak.c -fPIC <<< 'WEAK void b(void); void *pointer = b;'
compile main.cc -fPIC <<< 'void a(int); void f() { a(1); }'
compile a.cc -fPIC <<< 'extern "C" void b(); void a(int) { b(); }'
for name in b c d e spare; do compile "$name.c" -fPIC <<< "void $name(void) {}"; done
library libuser.so <<< 'void c(void); void user(void) { c(); }'
archive libx.a a.o b.o c.o d.o e.o spare.o
# lld would name the weak reference.
ld -shared $(on sluice echo weak.o) main.o libuser.so libx.a -u d -e e --why-extract=why.txt -o libmain.so
prints $'reference\textracted\tsymbol' head -1 why.txt
prints "$(printf '%s\tlibx.a(%s)\t%s\n' --entry e.o e '<internal>' d.o d libuser.so c.o c 'libx.a(a.o)' b.o b main.o a.o 'a(int)')" \
    sort <(tail -n +2 why.txt)
prints $'reference\textracted\tsymbol' ld -shared --whole-archive libx.a --why-extract=- -o libmain.so

# It is most wanted when a member that nobody expected fails the link.
on sluice fails ld -shared main.o a.o libx.a -u d --require-defined=absent --why-extract=-
on sluice says $'^a.o\tlibx.a.b.o.\tb$'

# A member that held IR is gone by the time that there is any code to link.
compile ir.c -flto <<< 'int value(void) { return 0; }'
compile start.c -flto <<< 'int value(void); int main(void) { return value(); }'
archive libir.a ir.o
on sluice has $'^start.o\tlibir.a.ir.o.\tvalue$' link -flto start.o libir.a -Wl,--why-extract=-
