# A script gives a symbol a version by assigning to "name@V" or "name@@V", as MariaDB's client library does.
# @differs on gold: it reads no such assignment
cat > versions.ld <<< 'VERSION { V1 { }; V2 { value; }; } "value@V1" = old; "alias@@V1" = value;'
library libvalue.so versions.ld <<< 'int value(void) { return 2; } int old(void) { return 1; }'
prints 'alias@@V1 old value@@V2 value@V1' exports libvalue.so
compile main.c <<< '
    int value(void), alias(void), earlier(void); __asm__(".symver earlier, value@V1");
    int main(void) { printf("%d %d %d\n", value(), alias(), earlier()); }'
link main.o libvalue.so
prints '2 2 1' run
echo '"value@V9" = old;' > unknown.ld
fails cc -shared libvalue.so.o unknown.ld
says V9
