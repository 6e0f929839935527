# Each version that a library defines is also an absolute symbol. Debian's symbols files list those.
echo 'V1 { value; };' > versions
library libvalue.so -Wl,--version-script=versions <<< 'int value;'
has ' A V1' nm -D libvalue.so
has ' ABS V1$' readelf --dyn-syms -W libvalue.so
