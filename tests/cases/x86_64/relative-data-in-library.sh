# In writable data, a distance to a replaceable symbol is left to the loader.
# @for kind: shared
compile distance.s <<'EOF'
    .data
    .globl distance
distance: .long target - .
EOF
compile main.c <<'EOF'
extern int distance;
int target = 5;
int main(void) { printf("%d\n", *(int *)((char *)&distance + distance)); }
EOF
link main.o distance.o
prints 5 run
