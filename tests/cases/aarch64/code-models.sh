# Each code model reaches variables, functions and thread-local variables, its own and a library's.
# @for model: tiny small small-got large traditional
# @for kind: static no-pie pie shared
# @except large pie: the large model is not position-independent
# @except large shared: the large model is not position-independent
# @except tiny static: the C library is compiled for the small model, and need not fit
# @differs on lld with tiny: it lacks the tiny model's TLS types
# @differs on lld with traditional: it lacks those TLS types
declare -A flags=([tiny]=-mcmodel=tiny [small]=-mcmodel=small [small-got]=-fpic [large]=-mcmodel=large [traditional]='-fPIC -mtls-dialect=trad')
theirs='int variable = 1; __thread int per_thread = 2; int function(void) { return 3; }'
if [[ $kind == static ]]; then compile x.c <<< "$theirs"; other=x.o; else library libx.so <<< "$theirs"; other=libx.so; fi
compile main.c -O2 ${flags[$model]} <<'EOF'
extern int variable, function(void);
extern __thread int per_thread;
char c = 1; short s = 2; long l = 3; long double q = 4;
__thread int own = 5;
static __thread int hidden = 6;
int main(void) { printf("%d %d %d %d %d\n", variable, per_thread, function(), c + s + (int)(l + q), own + ++hidden); }
EOF
link main.o "$other"
prints '1 2 3 10 12' run
