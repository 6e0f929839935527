# A function that keeps its plain name as the old version is no rival of the default version in the same object.
echo 'OLD { global: answer; local: *; }; NEW { global: answer; } OLD;' > versions
library libanswer.so -Wl,--version-script=versions <<'EOF'
int answer(void) { return 1; }
int better(void) { return 2; }
__asm__(".symver answer, answer@OLD; .symver better, answer@@NEW");
EOF
compile main.c <<'EOF'
int answer(void), old(void);
__asm__(".symver old, answer@OLD");
int main(void) { printf("%d %d\n", old(), answer()); }
EOF
link main.o -L. -lanswer
prints '1 2' run
