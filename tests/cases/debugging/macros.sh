# A reference into a discarded .debug_macro group goes to the copy that was kept, even if only one was compressed.
# @for compression: none zlib zlib-gnu
# @differs on lld with zlib-gnu: it has dropped this form
printf '#define FROM_HEADER 42\n' > header.h
compile one.c -g3 <<< $'#include "header.h"\nint two(void);\nint main(void) { return two(); }'
compile two.c -g3 -gz=$compression <<< $'#include "header.h"\nint two(void) {\n    return 0;\n}'
link one.o two.o
lacks 'DW_MACRO_import - offset : (0x)?0+$' readelf --debug-dump=macro a.out
succeeds debug 'break two' run 'print FROM_HEADER'
says '\$1 = 42'
