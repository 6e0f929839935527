# A library that has lost its section headers is read through PT_DYNAMIC, with its versions and variables.
# @for style: gnu sysv
# @for kind: no-pie pie
# @differs on bfd gold lld: GNU ld reads one from 2.41
echo 'V1 { *; };' > script
mkdir foreign
library foreign/libvalue.so -Wl,--version-script=script,--hash-style=$style <<< '
    __attribute__((aligned(256))) int variable = 5;
    int ask(void);
    int value(void) { return ask() + variable; }'
llvm-objcopy --strip-sections foreign/libvalue.so
compile ask.c <<< 'int ask(void) { return 10; }'
archive libask.a ask.o
compile main.c <<< 'extern int variable; int value(void); int main(void) { variable++; printf("%d\n", value()); }'
link main.o foreign/libvalue.so libask.a -Wl,-rpath,"$PWD/foreign"
prints 16 run
has 'value@V1' imports
[[ $kind == pie || $machine == ppc64le ]] || holds "$(address variable) % 256 == 0"
truncate -s 700 foreign/libvalue.so
fails link main.o foreign/libvalue.so
says 'libvalue.so.*no section headers'
