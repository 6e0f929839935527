# In writable data, a distance to a replaceable symbol is left to the loader.
# @for kind: shared
compile distance.s <<'EOF'
    .data
    .globl distance
distance: .long target - ., target - .
EOF
compile main.c <<'EOF'
extern int distance[2];
int target = 5;
int main(void) { for (int i = 0; i < 2; i++) printf("%d", *(int *)((char *)&distance[i] + distance[i])); }
EOF
link main.o distance.o
prints 55 run
