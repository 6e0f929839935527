# Start-up code runs as .preinit_array, .init, .init_array by priority then input order; exit code in reverse.
# @for compiler: gcc clang
# @for kind: static static-pie no-pie pie
source_for() {
    echo "__attribute__((constructor$2)) static void up_$1(void) { printf(\"$1 \"); }"
    echo "__attribute__((destructor$2)) static void down_$1(void) { printf(\" $1\"); }"
}
{ source_for d ''; source_for c '(1000)'; source_for a '(101)'; } | compile one.c
{ source_for e ''; source_for b '(200)'; } | compile two.c
compile main.c <<'EOF'
static void early(void) { printf("pre "); }
SECTION(".preinit_array") static void *entry = early;
int main(void) { printf("main"); }
EOF
link main.o one.o two.o -Wl,--gc-sections
prints 'pre a b c d e main e d c b a' run
