# On request, an executable stack or a writable and executable segment draws a warning or an error.
# @differs on bfd lld gold: GNU ld has the errors from version 2.42
# eu-elflint objects to the writable code, and has no reference to compare with.
export SLUICE_TEST_AUDITS=repeat
compile main.c <<< 'int main(void) { return 0; }'
compile stack.s -Wa,--execstack <<< '.section .note.GNU-stack,"x"'
compile both.s <<< '.section .patched,"awx"; .byte 0'
silently link main.o -Wl,--error-execstack,--error-rwx-segments,--warn-execstack
run
fails link main.o stack.o -Wl,--error-execstack
says 'error.*stack\.o.*executable stack'
silently link main.o stack.o -Wl,--error-execstack,--no-warn-execstack
silently link main.o -Wl,-z,execstack,--error-execstack,--warn-execstack-objects
succeeds link main.o -Wl,-z,execstack,--warn-execstack
says 'warning.*-z execstack'
succeeds link main.o both.o -Wl,--warn-rwx-segments
says 'warning.*writable and executable'
fails link main.o both.o -Wl,--error-rwx-segments
silently link main.o both.o -Wl,--error-rwx-segments,--no-warn-rwx-segments
