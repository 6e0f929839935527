# --retain-symbols-file limits the symbol table, even under -s, and leaves the exports alone. libtool passes it.
# @differs on lld: it limits the exports instead
printf 'main\r\n  kept_local' > names
compile main.c <<< 'static int kept_local, other_local; int global; int main(void) { return kept_local + other_local; }'
listed() { nm --format=just-symbols a.out | xargs; }
link main.o -rdynamic -Wl,--retain-symbols-file=names
run
prints 'kept_local main' listed
has global exports
on sluice,bfd link main.o -s -Wl,--retain-symbols-file=names
prints 'kept_local main' listed
fails link main.o -Wl,--retain-symbols-file=absent
says absent
