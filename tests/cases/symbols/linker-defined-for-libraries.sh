# The linker defines its symbols for a library's references too.
library libuser.so <<'EOF'
extern char etext[], end[];
extern int __start_plugins[], __stop_plugins[];
void report(void) { printf("%d %d\n", &etext[0] < &end[0], (int)(__stop_plugins - __start_plugins)); }
EOF
compile main.c <<'EOF'
__attribute__((section("plugins"), used)) static int entries[2] = {1, 2};
void report(void);
int main(void) { report(); }
EOF
link main.o libuser.so
prints '1 2' run
