# gdb stops at a C++ source line and shows the callers and a local, with dead and duplicate code about.
# @for compiler: gcc clang
# @for dwarf: 4 5
# @for kind: no-pie pie
echo 'template <class T> T twice(T value) { return value + value; }' > twice.h
compile work.cc -gdwarf-"$dwarf" -ffunction-sections -include twice.h <<'EOF'
int unused(int x) { return twice(x); }
int work(int given) {
    struct { int answer; const char *word; } local = {twice(given), "text"};
    return local.answer;
}
EOF
compile main.cc -gdwarf-"$dwarf" -include twice.h <<< 'int work(int); int main() { return work(twice(10) + 1) - 42; }'
link_cxx main.o work.o -Wl,--gc-sections
run
succeeds debug 'break work.cc:4' run backtrace 'print local'
says '#0 +work \(given=21\) at work.cc:4' '#1 .* main \(\) at main.cc:1' 'answer = 42, word = .*"text"'
lacks 'warning|locations' grep -v randomization messages
