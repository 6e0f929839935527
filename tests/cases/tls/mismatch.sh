# A thread-local reference to an ordinary variable is an error.
# @differs on lld: it does not check
compile main.c <<< 'extern __thread int value; int main(void) { return value; }'
compile value.c <<< 'int value = 1;'
fails link main.o value.o
says value main.o
