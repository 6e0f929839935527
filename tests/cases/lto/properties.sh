# A property that all the code has survives link-time optimisation.
# @differs on lld: it cannot read GCC's IR
compile start.c -flto -fcf-protection=full <<< 'void _start(void) { for (;;); }'
cc -flto -fcf-protection=full -nostdlib -static start.o
has 'IBT, SHSTK' notes
