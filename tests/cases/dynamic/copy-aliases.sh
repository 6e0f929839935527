# A copy relocation moves every alias of the variable, also those that the program does not name.
# @for kind: no-pie pie
library libx.so <<'EOF'
int value = 1;
extern WEAK int named __attribute__((alias("value"))), unnamed __attribute__((alias("value")));
int through_value(void) { return value; }
int through_named(void) { return named; }
EOF
compile main.c <<'EOF'
#include <stdlib.h>
extern int named, unnamed, through_value(void), through_named(void);
extern char **environ;
int main(void) {
    static char *replacement[] = {"NAME=seen", 0};
    environ = replacement;
    assert(named == 1 && ADDRESS(&named) == ADDRESS(&unnamed));
    named = 42;
    printf("%d %d %s\n", through_value(), through_named(), getenv("NAME"));
}
EOF
link main.o libx.so
prints '42 42 seen' run
# In a PIE, only the code for x86-64 does without the GOT. That for PowerPC never does.
[[ $machine == ppc64le || $kind == pie && $machine != x86_64 ]] || has COPY relocations
