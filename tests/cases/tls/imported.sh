# Every TLS access sequence reaches a variable of another module, from a program or a library.
# @for sequence: traditional no-plt large descriptors initial-exec
# @for kind: no-pie pie shared
# @only x86_64 with large: only there does it change the sequences
# @differs on lld with large: it does not know the large model's sequences
declare -A flag=([traditional]=$tls_traditional [no-plt]=-fno-plt [large]=-mcmodel=large
    [descriptors]=$tls_descriptors [initial-exec]=-ftls-model=initial-exec)
library libx.so <<< '__thread int first = 1, theirs[2] = {2, 40}; int *locate(void) { return theirs; }'
compile main.c -O2 -fPIC "${flag[$sequence]}" <<'EOF'
extern __thread int theirs[2];
__thread int ours = 2;
int *locate(void);
int main(void) { assert(locate() == theirs); printf("%d\n", theirs[1] + ours); }
EOF
for binding in lazy now; do
    link main.o libx.so -Wl,-z,"$binding"
    prints 42 run
done
