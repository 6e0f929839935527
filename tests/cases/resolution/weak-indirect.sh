# A weak reference finds a definition in a library that only another library depends on, from code and data alike.
# The program then asks for neither that library nor its versions.
# @differs on lld gold: they do not look into such a library
# @for kind: no-pie pie
echo 'V1 { global: *; };' > versions
library libinner.so -Wl,--version-script=versions <<< 'int value = 40; int two(void) { return 2; }'
library libouter.so -Wl,--no-as-needed libinner.so <<< 'void outer(void) {}'
compile main.c <<< 'WEAK extern int value, absent; WEAK int two(void); void outer(void); int *pointer = &value;
int main(void) { outer(); printf("%d %d %d\n", &value && two ? value + two() : 0, pointer == &value, !&absent); }'
link main.o libouter.so -Wl,-rpath-link,.
prints '42 1 1' run
lacks libinner needed
lacks V1 readelf -VW a.out
