# -l searches the system's folders, under the sysroot, unless -nostdlib is given.
# @differs on lld: it has no default folders
mkdir -p root/usr/lib
compile x.c -fPIC <<< 'int x;'
archive root/usr/lib/libx.a x.o
ld -shared -o out.so --sysroot="$PWD/root" -u x -lx
prints x exports out.so
fails ld -shared -o out.so --sysroot="$PWD/root" -nostdlib -u x -lx
says -lx
