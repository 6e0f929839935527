# --dump-dag writes the graph of the link for Graphviz, and does not change the output.
# @differs on bfd lld gold: they lack the option
compile main.c <<< 'int main(void) { puts("ran"); }'
link main.o -o plain
link main.o -Wl,--dump-dag=link.dot
cmp plain a.out
prints ran run
has '^digraph' cat link.dot
acyclic -n link.dot
succeeds dot -Tplain link.dot
says '^node .*open' '^node .*resolve' '^node .*write' '^edge '
