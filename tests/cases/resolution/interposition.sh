# A program's definition replaces a library's own, except where that is protected or hidden.
# @for kind: no-pie pie
library libx.so <<'EOF'
int data = 1;
int open_to_all(void) { return 1; }
PROTECTED int guarded(void) { return 1; }
HIDDEN int concealed(void) { return 1; }
void show(void) { printf("%d %d %d %d\n", data, open_to_all(), guarded(), concealed()); }
EOF
compile main.c <<'EOF'
int data = 2;
int open_to_all(void) { return 2; }
int guarded(void) { return 2; }
int concealed(void) { return 2; }
void show(void);
int main(void) { show(); }
EOF
link main.o libx.so
prints '2 2 1 1' run
prints 'data guarded open_to_all show' exports libx.so
