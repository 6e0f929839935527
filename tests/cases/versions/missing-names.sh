# A version script may name missing symbols without a warning, unless --no-undefined-version is given.
compile x.c -fPIC <<< 'int present;'
echo 'V1 { global: present; absent; gone_*; local: *; };' > versions
silently cc -shared x.o -Wl,--version-script=versions,--fatal-warnings -o libx.so
prints present@@V1 exports libx.so
fails cc -shared x.o -Wl,--version-script=versions,--no-undefined-version -o libx.so
says absent
lacks gone_ cat messages
