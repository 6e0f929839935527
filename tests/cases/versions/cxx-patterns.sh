# In `extern "C++"` a version script matches demangled names; a quoted name is exact.
compile x.cc -fPIC <<'EOF'
namespace open { int one() { return 1; } int two; }
namespace shut { int one() { return 1; } }
int pick(int) { return 0; }
int pick(const char *, long) { return 0; }
EOF
echo 'V1 { global: extern "C++" { open::*; "pick(char const*, long)"; }; local: *; };' > versions
ld -shared x.o --version-script=versions
prints '_Z4pickPKcl@@V1 _ZN4open3oneEv@@V1 _ZN4open3twoE@@V1' exports
