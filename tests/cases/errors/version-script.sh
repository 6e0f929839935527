# A version script that cannot be read or parsed is an error that names it.
compile x.c -fPIC <<< 'int x;'
printf 'V1 {\n  global: x\n  local: *;\n' > broken.map
fails ld -shared x.o --version-script=broken.map
says 'broken\.map:[0-9]'
fails ld -shared x.o --version-script=absent.map
says 'absent\.map'
