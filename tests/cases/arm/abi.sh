# The output's attributes cover those of the inputs. Calling conventions and profiles cannot be mixed.
compile start.s -march=armv5te+fp <<< '.globl _start; _start: mov r0, #0; mov r7, #1; svc 0'
compile hard.c -march=armv7-a+neon-vfpv4 <<< 'float hard(float x) { return x; }'
ld start.o hard.o
run
has 'Version5 EABI, hard-float ABI' readelf -h a.out
has 'Tag_CPU_arch: v7' readelf -A a.out
has 'Tag_FP_arch: VFPv4$' readelf -A a.out

cc -c -mfloat-abi=soft -fPIC -x c - -o soft.o <<< 'float soft(float x) { return x; }'
fails ld start.o hard.o soft.o
says 'soft.o' 'VFP register'
on sluice says hard.o
ld -shared soft.o -o libsoft.so
fails ld start.o hard.o libsoft.so
says libsoft.so

compile small.s -mcpu=cortex-m4 <<< '.thumb; nop'
fails ld start.o hard.o small.o
says 'small.o.*profile'
compile old.s -Wa,-meabi=gnu <<< 'nop'
fails ld start.o old.o
says 'old.o.*EABI'

compile narrow.c -fshort-wchar <<< 'int narrow;'
succeeds ld start.o hard.o narrow.o
says 'narrow.o.*wchar_t'
silently ld start.o hard.o narrow.o --no-wchar-size-warning
