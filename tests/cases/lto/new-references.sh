# Libraries are searched again for calls that only code generation adds. One that IR needed stays needed,
# even if the use is optimised away.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
library libidle.so <<< 'void idle(void) {}'
compile main.c -O2 -flto <<'END'
void idle(void);
void unused(void) { idle(); }
#ifdef __SIZEOF_INT128__
typedef unsigned __int128 wide;
#else
typedef uint64_t wide;
#endif
volatile wide large = 84, small = 2;
int main(void) { printf("%d\n", (int)(large / small)); }
END
link -O2 -flto main.o -Wl,--as-needed libidle.so
prints 42 run
has '__udiv[dt]i3|uldivmod' symbols
on sluice,bfd,gold has idle needed
