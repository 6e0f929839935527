# Medium and large model code, with its 64-bit offsets from the GOT and its large sections, runs.
# @for model: medium large
# @for kind: no-pie pie shared
library libx.so <<< 'int theirs = 1; int call(void) { return 1; }'
compile data.c -mcmodel="$model" -fcommon <<< 'char data[100000] = {10}, common[100000]; const char constant[100000] = {20};'
compile main.c -mcmodel="$model" <<'EOF'
extern char data[100000], common[100000];
extern const char constant[100000];
extern int theirs, call(void);
static char zeroed[100000];
int main(void) { printf("%d\n", data[0] + constant[0] + (common[99999] += 5) + (zeroed[99999] += 5) + theirs + call()); }
EOF
link main.o data.o libx.so
prints 42 run
