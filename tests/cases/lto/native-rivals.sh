# A name that a native object also defines, weakly or as a common symbol, stays one symbol for both.
# @for compiler: gcc clang
# @differs on lld with gcc: it cannot read GCC's IR
compile ir.c -O2 -flto -fcommon <<'END'
int strong = 1, tentative, initialised = 3, sized[1];
int weak(void);
void change(void);
int main(void) { change(); printf("%d %d %d %d\n", strong, tentative, initialised, weak()); return sized[0]; }
END
# Without noipa, GCC 12 uses the body of a weak function that it has been told lost.
compile larger.c -w -O2 -flto -fcommon <<< 'int sized[64]; WEAK __attribute__((noipa)) int weak(void) { return 0; }'
compile native.c -fcommon <<'END'
WEAK int strong;
int tentative, initialised, sized[2];
int weak(void) { return 4; }
void change(void) { strong += 10; tentative += 2; initialised += 10; }
END
for order in 'ir.o larger.o native.o' 'native.o ir.o larger.o'; do
    link -O2 -flto $order
    prints '11 2 13 4' run
    on sluice has '0100 B sized' nm -S a.out
done
