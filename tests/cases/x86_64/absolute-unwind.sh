# Position-independent output may have absolute addresses in .eh_frame: of functions, personalities and their data.
# @for kind: pie shared
# @differs on lld: it refuses them
compile frames.s <<'EOF'
.globl through
.type through, @function
through: .Lstart:
    push %rax
    call *%rdi
    pop %rax
    ret
.Lend:
.section .rodata
.Ltable: .string "table"
.section .eh_frame,"a",@unwind
.Lcie: .long 2f - 1f
1:  .long 0
    .byte 1
    .string "zPLR"
    .byte 1, 0x78, 16, 11, 0
    .quad personality
    .byte 0, 0
    .byte 0x0c, 7, 8, 0x90, 1
    .balign 8, 0
2:  .long 4f - 3f
3:  .long 3b - .Lcie
    .quad .Lstart, .Lend - .Lstart
    .byte 8
    .quad .Ltable
    .byte 0x41, 0x0e, 16
    .balign 8, 0
4:
EOF
compile main.cc <<'EOF'
#include <unwind.h>
extern "C" void through(void (*)());
extern "C" int personality(int, int actions, uint64_t, _Unwind_Exception *, _Unwind_Context *context) {
    if (actions & _UA_SEARCH_PHASE) printf("%s ", (char *)_Unwind_GetLanguageSpecificData(context));
    return _URC_CONTINUE_UNWIND;
}
int main() { try { through([] { throw 7; }); } catch (int value) { printf("%d\n", value); } }
EOF
link_cxx main.o frames.o
prints 'table 7' run
on sluice lacks TEXTREL dynamic
