# --no-fortran-common leaves a common symbol as it is, even if an archive could initialise it.
# @differs on bfd gold: they lack the option
compile main.c -fcommon <<< 'int value; int main(void) { printf("%d\n", value); }'
compile value.c <<< 'int value = 7;'
archive libvalue.a value.o
link main.o libvalue.a -Wl,--no-fortran-common
prints 0 run
link main.o libvalue.a -Wl,--no-fortran-common,--fortran-common
prints 7 run
