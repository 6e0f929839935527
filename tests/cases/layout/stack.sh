# The stack is executable only if an option or an object asks for it; an object that does so causes a warning.
compile main.c <<< 'int main(void) { return 0; }'
compile asks.s -Wa,--execstack <<< '.section .note.GNU-stack,"x"'
link main.o
has 'GNU_STACK.* RW ' segments
succeeds link main.o asks.o
on sluice,bfd says 'warning.*asks\.o'
on sluice,bfd has 'GNU_STACK.* RWE' segments
on sluice,bfd silently link main.o asks.o -Wl,--no-warn-execstack
on sluice,bfd fails link main.o asks.o -Wl,--fatal-warnings
silently link main.o asks.o -Wl,-z,noexecstack
has 'GNU_STACK.* RW ' segments
link main.o -Wl,-z,execstack,-z,stack-size=0x200000
has 'GNU_STACK.* 0x200000 RWE' segments
run
