# A library is needed once, under its soname, or without one under the name by which it was asked for.
mkdir lib
compile x.c -fPIC <<< 'int x;'
cc -shared x.o -o lib/libplain.so
cc -shared x.o -Wl,-soname,libnamed.so.3 -o lib/libnamed.so
cp lib/libnamed.so lib/libcopy.so
needs() { ld -shared x.o -o out.so "${@:2}" && prints "$1" needed out.so; }
needs libplain.so -Llib -lplain
needs libplain.so -Llib -l:libplain.so
needs lib/libplain.so lib/libplain.so
needs libnamed.so.3 lib/libnamed.so
needs 'libnamed.so.3 libplain.so' -Llib -lnamed -lplain -lcopy -lnamed
needs libnamed.so.3 -Llib --as-needed -lnamed --no-as-needed -lcopy
