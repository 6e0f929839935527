# A library cannot reach a replaceable symbol by a direct offset, nor use local-exec TLS.
compile direct.c -fPIE <<< 'int variable; int get(void) { return variable; }'
fails cc -shared direct.o
says 'direct\.o' R_X86_64_PC32 variable 'recompile with -fPIC'
cc -shared direct.o -Wl,-Bsymbolic
compile local.c -fPIE <<< '__thread int variable; int get(void) { return variable; }'
fails cc -shared local.o
says 'local\.o' R_X86_64_TPOFF32 variable
