# The -1 and 0 that crtbegin and crtend put around .ctors do not join .init_array.
# @for suffix: plain S T
[[ $suffix != plain ]] || suffix=
compile "crtbegin$suffix.s" <<< $'.section .ctors,"aw"\n.dc.a -1\n.section .dtors,"aw"\n.dc.a -1'
compile "crtend${suffix/T/}.s" <<< $'.section .ctors,"aw"\n.dc.a 0\n.section .dtors,"aw"\n.dc.a 0'
compile main.c <<< 'static void up(void) { printf("up "); } SECTION(".ctors") static void *entry = up; int main(void) { puts("main"); }'
link crtbegin*.o main.o crtend*.o
on sluice,bfd prints 'up main' run
has main run
