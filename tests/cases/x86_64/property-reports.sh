# -z cet-report and -z lam-report name the objects that cost the output a property, unless it is forced.
# @differs on lld gold: they lack -z lam-report
compile marked.c -fcf-protection=full <<< 'void _start(void) { __asm__("mov $60, %eax; xor %edi, %edi; syscall"); }'
compile half.c -fcf-protection=branch <<< 'void half(void) {}'
silently ld marked.o -z cet-report=error
run
succeeds ld marked.o half.o -z cet-report=warning
says 'half\.o.*SHSTK'
lacks 'marked\.o|IBT' cat messages
fails ld marked.o half.o -z cet-report=error
says 'half\.o.*SHSTK'
silently ld marked.o half.o -z cet-report=error -z shstk
silently ld marked.o half.o -z cet-report=error -z cet-report=none
fails ld marked.o -z lam-report=error
says LAM_U48 LAM_U57
