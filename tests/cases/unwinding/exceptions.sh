# An exception passes through frames of several objects and runs their destructors; -static has no header for it.
# @for compiler: gcc clang
# @for kind: static static-pie no-pie pie shared
cat > guard.h <<'EOF'
struct Guard { const char *name; ~Guard() { printf("%s ", name); } };
template <class T> __attribute__((noinline)) void raise(T value) { Guard guard{"template"}; throw value; }
EOF
compile inner.cc -O2 -ffunction-sections -include guard.h <<'EOF'
void dead() { Guard guard{"dead"}; raise(0); }
void inner() { Guard guard{"inner"}; raise(42); }
EOF
compile middle.c -fexceptions <<< 'void middle(void (*call)(void)) { call(); puts("returned"); }'
compile main.cc -O2 -include guard.h <<'EOF'
extern "C" void middle(void (*)());
void inner();
int main(int n, char **) {
    try { n > 1 ? raise(1) : middle(inner); } catch (int value) { printf("%d\n", value); }
}
EOF
for gc in --no-gc-sections --gc-sections; do
    link_cxx main.o middle.o inner.o -Wl,"$gc"
    prints 'template inner 42' run
done
