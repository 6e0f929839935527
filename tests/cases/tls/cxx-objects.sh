# thread_local objects are built and destroyed, and one without a constructor has a null initialiser.
# @for compiler: gcc clang
# @for kind: static pie shared
compile objects.cc <<'EOF'
struct Noisy { Noisy() { printf("built "); } ~Noisy() { puts("destroyed"); } };
thread_local Noisy noisy;
thread_local int dynamic = (&noisy, printf("set "));
EOF
compile plain.cc <<< 'thread_local int plain = 38;'
compile main.cc <<< 'extern thread_local int dynamic, plain; int main() { printf("%d ", dynamic + plain); }'
link_cxx main.o objects.o plain.o
prints 'built set 42 destroyed' run
