# Outside an expression a symbol's name may have a dash.
# @differs on lld gold: they want quotes
compile main.c <<< 'int main(void) { return 0; }'
echo 'count = 9; count -= 2; stack-size = count;' > names.ld
link main.o names.ld
run
holds "$(address stack-size) == 7"
