# An assignment that asks whether a symbol is defined is refused, not guessed at.
# @differs on bfd lld gold: they evaluate it
compile main.c <<< 'int main(void) { return 0; }'
echo 'hook = DEFINED(main) ? main : 0;' > hook.ld
fails link main.o hook.ld
says 'unsupported: DEFINED'
