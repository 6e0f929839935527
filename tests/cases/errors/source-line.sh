# With debug data, an undefined symbol is reported with the file and line of its use.
# @for compiler: gcc clang
# @for flag: -gdwarf-4 -gdwarf-5 -gz
mkdir source
compile source/main.c -g "$flag" -ffunction-sections <<'END'
int missing(void);
int first(void) { return puts("a function whose addresses overlap those of main"); }
int main(void) {
    first();
    missing();
    return 0;
}
END
fails link source/main.o
says 'source/main\.c:5'
on sluice says '^  in function main, at source/main\.c:5$'
