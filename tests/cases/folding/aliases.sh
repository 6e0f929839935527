# --icf=safe keeps functions apart if the program compares them under the names that a script gives them.
# @for compiler: gcc clang
# @differs on bfd gold lld: they do not fold, or fold these
compile main.c -O1 -ffunction-sections <<'END'
int first(int n) { return 3 * n + 1; }
int second(int n) { return 3 * n + 1; }
int one(int), other(int);
int (*volatile handlers[])(int) = {one, other};
int main(void) { printf("%d %d\n", handlers[0] == handlers[1], handlers[1](2)); }
END
echo 'PROVIDE(other = second);' > script.ld
link main.o script.ld -Wl,--icf=safe,--defsym=one=first
prints '0 7' run
