# The first archive after a reference supplies it, even if an earlier archive also could.
# @differs on lld: it reaches back to the earlier archive
for name in early late last; do
    compile "$name.c" <<< "const char *which = \"$name\";"
    archive "$name.a" "$name.o"
done
compile main.c <<< 'extern const char *which; int main(void) { puts(which); }'
link early.a main.o late.a last.a
prints late run
archive both.a last.o late.o
link main.o both.a
prints last run
