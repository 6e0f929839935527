# Near `gp` or `tp`, one instruction reaches a variable. Far from them, the sequences stay.
# @for model: medlow medany
# @for kind: static no-pie
compile access.c -O1 -mcmodel="$model" -mexplicit-relocs -fdata-sections <<'EOF'
long small = 1, large[4096];
__thread long first = 2, padding[512] = {1}, last;
void add_small(void) { small += 10; }
void add_large(void) { large[4000] += 20; }
void add_first(void) { first += 30; }
void add_last(void) { last += 40; }
EOF
compile main.c <<'EOF'
extern long small, large[];
extern __thread long first, last;
void add_small(void), add_large(void), add_first(void), add_last(void);
int main(void) { add_small(), add_large(), add_first(), add_last(); printf("%ld %ld %ld %ld\n", small, large[4000], first, last); }
EOF
link main.o access.o
prints '11 20 32 40' run
lacks 'lui|auipc' disassembly add_small
has '\(gp\)|,gp,' disassembly add_small
has 'lui|auipc' disassembly add_large
has lui disassembly add_last

if [[ $SLUICE_TEST_LINKER == sluice && $kind == no-pie ]]; then
    link main.o access.o -Wl,--no-relax-gp
    prints '11 20 32 40' run
    lacks gp disassembly add_small
fi
