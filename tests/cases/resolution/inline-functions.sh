# Inline functions, their statics and template members exist once, across objects and shared libraries.
# @for compiler: gcc clang
# @for kind: no-pie pie
cat > shared.h <<'EOF'
inline int &counter() { static int count; return count; }
template <class T> struct Box { static inline thread_local T value = 10; };
EOF
for name in one two; do
    compile "$name.cc" -fPIC -g -include shared.h <<< "void *$name() { counter()++; Box<int>::value++; return (void *)counter; }"
done
cxx -shared two.o -o libtwo.so
compile main.cc -g -include shared.h <<'EOF'
void *one(), *two();
int main() {
    assert(one() == (void *)counter && two() == (void *)counter);
    printf("%d %d\n", counter(), Box<int>::value);
}
EOF
link_cxx main.o one.o libtwo.so
prints '2 12' run
