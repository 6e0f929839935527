# A version that no script defines, or that no library has, is an error.
compile x.c -fPIC <<< 'void old(void) {} __asm__(".symver old, foo@V9");'
echo 'V1 { *; };' > versions
fails cc -shared x.o -Wl,--version-script=versions -o libx.so
says foo V9
compile main.c <<< 'int old(const char *); __asm__(".symver old, puts@V9"); int main(void) { old(""); }'
fails link main.o
says puts V9
