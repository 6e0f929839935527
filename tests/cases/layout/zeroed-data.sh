# Zeroed data takes no room in the file, and is zero right after the last initialised byte.
# @for kind: static pie
compile main.c -g <<'EOF'
char data[3] = {1, 2, 3}, zeroed[200 << 20];
int main(void) { for (int i = 0; i < 10000; i++) assert(!zeroed[i]); return zeroed[sizeof zeroed - 1]++; }
EOF
link main.o
run
holds "$(stat -c %s a.out) < 2000000"
