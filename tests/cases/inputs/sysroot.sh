# `=` and $SYSROOT stand for the sysroot, and so does `/` in a script that lies inside it.
mkdir -p root/lib root/real
compile x.c -fPIC <<< 'int x;'
archive root/real/libx.a x.o
echo 'GROUP(/real/libx.a)' > root/lib/libscript.so
echo 'GROUP(=/real/libx.a)' > marked.ld
echo "GROUP($PWD/root/real/libx.a)" > absolute.ld
cp root/lib/libscript.so outside.ld
finds() { ld -shared -o out.so --sysroot="$PWD/root" -u x "$@" && prints x exports out.so; }
finds -L=/real -lx
on sluice,bfd finds '-L$SYSROOT/real' -lx
finds -L=/lib -lscript
finds root/lib/libscript.so
finds marked.ld
finds absolute.ld
fails ld -shared -o out.so --sysroot="$PWD/root" outside.ld
says /real/libx.a
