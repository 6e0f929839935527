# A version script that cannot be read or parsed is an error that names it.
compile x.c -fPIC <<< 'int x;'
printf 'V1 {\n  global: x\n  local: *;\n' > broken.map
fails ld -shared x.o --version-script=broken.map
says 'broken\.map:[0-9]'
fails ld -shared x.o --version-script=absent.map
says 'absent\.map'
echo '/* nothing */' > empty.map
for option in --version-script --dynamic-list; do
    fails ld -shared x.o $option=empty.map
    says 'empty\.map:[0-9]'
done
