# Libraries are searched again for calls that only code generation adds. One that IR needed stays needed,
# even if the use is optimised away.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
library libidle.so <<< 'void idle(void) {}'
compile main.c -O2 -flto <<'END'
void idle(void);
void unused(void) { idle(); }
volatile unsigned __int128 large = 84, small = 2;
int main(void) { printf("%d\n", (int)(large / small)); }
END
link -O2 -flto main.o -Wl,--as-needed libidle.so
prints 42 run
has __udivti3 symbols
on sluice,bfd,gold has idle needed
