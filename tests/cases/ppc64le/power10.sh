# Code that counts from the program counter has no ToC pointer, and mixes with code that has.
# @for kind: static pie shared
# @for calls: -fplt -fno-plt
export QEMU_CPU=power10
library libx.so <<< '__thread int imported = 100; int from_library(void) { return imported; }'
compile new.c -O2 -mcpu=power10 -fPIC $calls <<'END'
extern int shared_value, old(int), old_tail(void);
extern __thread int general;
static __thread volatile int first = 1, second = 2;
int new(int x) { printf("new "); return old(x) + shared_value + general + first + second; }
int new_tail(void) { return old_tail(); }
END
compile main.c -O2 $calls <<'END'
int new(int), new_tail(void), shared_value = 10;
__thread int general = 20;
static volatile int own = 4;
int old(int x) { return x + own; }
int old_tail(void) { return own; }
int main(void) { int sum = new(1) + new_tail(); printf("%d %d\n", sum, own); }
END
has PCREL34 relocations new.o
for stubs in --power10-stubs --no-power10-stubs; do
    link main.o new.o -Wl,$stubs
    prints 'new 42 4' run
done
if [[ $kind == pie ]]; then
    lacks pld disassembly new_tail
    compile user.c -O2 -mcpu=power10 -fPIC $calls <<< 'extern __thread int imported; int main(void) { return imported; }'
    link user.o libx.so
    ends_with 100 run
fi
