# --gc-keep-exported keeps every global symbol that is not hidden, even in a program that exports none.
# @differs on lld gold: they lack it
compile main.c -ffunction-sections <<< 'void visible(void) {} HIDDEN void hidden(void) {} int main(void) { return 0; }'
link main.o -Wl,--gc-sections,--gc-keep-exported
run
has ' visible$' symbols
lacks ' hidden$' symbols
