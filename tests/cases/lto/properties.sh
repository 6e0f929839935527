# A property that all the code has survives link-time optimisation.
# @differs on lld: it cannot read GCC's IR
# @only x86_64 i386: the option and the property are theirs
compile start.c -flto -fcf-protection=full <<< 'void _start(void) { for (;;); }'
cc -flto -fcf-protection=full -nostdlib -static start.o
has 'IBT, SHSTK' notes
