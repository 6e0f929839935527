# --gc-sections drops what no root reaches, cycles included, and is off by default.
# @for kind: static pie
compile main.c -ffunction-sections -fdata-sections <<'EOF'
int live_data = 42, dead_data = 1, dead_zeroed;
__thread int dead_local = 1;
int live_code(void) { return live_data; }
int (*live_pointer)(void) = live_code;
int dead_two(void);
int dead_one(void) { return dead_two() + dead_data + dead_zeroed + dead_local; }
int dead_two(void) { return dead_one() + live_code(); }
int main(void) { printf("%d\n", live_pointer()); }
EOF
link main.o
has dead_one symbols
link main.o -Wl,--gc-sections,--no-gc-sections
has dead_one symbols
link main.o -Wl,--gc-sections
prints 42 run
lacks ' dead_' symbols
