# A strong definition beats a weak one, the first weak one beats later ones, and a missing weak name is null.
# @for kind: static static-pie no-pie pie shared
compile first.c <<< 'WEAK int strong = 1, weak = 1; WEAK int function(void) { return 1; }'
compile second.c <<< 'int strong = 2; WEAK int weak = 2; int function(void) { return 2; }'
compile third.c <<< 'WEAK int strong = 3, weak = 3;'
compile main.c <<'EOF'
extern int strong, weak, function(void);
extern WEAK int no_data, no_function(void);
extern WEAK HIDDEN int no_hidden;
int *pointer = &no_data;
int main(void) {
    assert(!&no_data && !pointer && !&no_hidden);
    if (no_function) no_function();
    printf("%d %d %d\n", strong, weak, function());
}
EOF
link main.o first.o second.o third.o
prints '2 1 2' run
