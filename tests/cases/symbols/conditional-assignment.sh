# An assignment can ask whether a symbol is defined. What it then chooses may be an address or a constant.
# @for kind: static pie
compile main.c <<'END'
extern int hook(void);
extern char fallback[];
WEAK int answer(void) { return 42; }
char *volatile pointer = fallback;
int main(void) { printf("%d %ld\n", hook(), (long)pointer); }
END
echo 'hook = DEFINED(answer) ? answer : 0; fallback = DEFINED(absent) ? absent : 7;' > hook.ld
link main.o hook.ld
has '^42 ' run
on sluice prints '42 7' run
