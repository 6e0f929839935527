# A program exports what an indirect dependency uses or defines, although the command line does not name that library.
# @for collect: no-gc-sections gc-sections
library libinner.so <<< 'int callback(void); int level = 1; int inner(void) { return callback() + level; }'
library libouter.so -L. -linner <<< 'int inner(void); int outer(void) { return inner(); }'
compile main.c -ffunction-sections -fdata-sections <<'EOF'
int outer(void), level = 2;
int callback(void) { return 40; }
int main(void) { printf("%d\n", outer()); }
EOF
link main.o -L. -louter -Wl,-rpath-link,. -Wl,--$collect
prints 42 run
compile direct.c <<< 'int inner(void), outer(void), callback; int main(void) { return inner() + outer(); }'
on sluice fails link direct.o -L. -louter -Wl,-rpath-link,.
on sluice says 'libinner.so defines it, but only another library depends on that'
