# Code that needs a fixed address is refused in a PIE or a library, with advice.
# @for type: 32 32S
# @for kind: pie shared
compile fixed.s <<< ".globl main; main: .reloc ., R_X86_64_$type, variable; .long 0"
compile variable.c <<< 'int variable;'
fails link fixed.o variable.o
says 'fixed\.o' "relocation R_X86_64_$type " variable 'recompile with -fPI[CE]'
