# A section that is empty in every input gets no header, and its symbols still have an address.
# @differs on lld gold: they keep the header
compile main.c <<'EOF'
__asm__(".pushsection hooks, \"aw\"\n.globl first_hook\nfirst_hook:\n.popsection");
extern char first_hook[], __start_hooks[], __stop_hooks[];
__asm__(".pushsection .spare, \"aw\"\n.popsection");
char *volatile ends[] = {first_hook, __start_hooks, __stop_hooks};
int main(void) { printf("%d\n", ends[0] && ends[0] == ends[1] && ends[1] == ends[2]); }
EOF
link main.o
prints 1 run
lacks '\.spare' readelf -SW a.out
