# A definition that is not exported cannot satisfy a library's reference, so the link fails instead of the program.
library libuser.so <<< 'int callback(void); int use(void) { return callback(); }'
code='int use(void); int callback(void) { return 0; } int main(void) { return use(); }'
compile hidden.c -fvisibility=hidden <<< "$code"
fails link hidden.o libuser.so
says callback
compile plain.c <<< "$code"
echo '{ local: *; };' > versions
fails link plain.o libuser.so -Wl,--version-script=versions
says callback
