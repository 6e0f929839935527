# With -gsplit-dwarf gdb finds the entries in the .dwo files, or in the package that is made of them.
# @for compiler: gcc clang
# @for dwarf: 4 5
# @except riscv64: these compilers cannot split debug information of code that may shrink
echo 'template <class T> T twice(T value) { return value + value; }' > twice.h
flags=(-gdwarf-"$dwarf" -gsplit-dwarf -ffunction-sections -include twice.h)
compile work.cc "${flags[@]}" <<'END'
int unused(int x) { return twice(x); }
int work(int given) {
    int local = twice(given);
    return local;
}
END
compile main.cc "${flags[@]}" <<< 'int work(int); int main() { return work(twice(10) + 1) - 42; }'
link_cxx main.o work.o -Wl,--gc-sections
run
works() {
    succeeds debug 'break work.cc:4' run backtrace 'print local'
    says '#0 +work \(given=21\) at work.cc:4' '#1 .* main \(\) at main.cc:1' '\$1 = 42'
}
works

# gdb reads packages of DWARF 4 only.
if ((dwarf == 4)); then
    llvm-dwp -e a.out -o a.out.dwp
    rm ./*.dwo
    works
fi

# clang can also leave those entries in the object, marked as not to be linked.
if [[ $compiler == clang ]]; then
    compile single.c -gdwarf-"$dwarf" -gsplit-dwarf=single <<< 'int main(void) { return 0; }'
    has '\.debug_info\.dwo' sections single.o
    link single.o
    lacks '\.dwo' sections
    run
fi
