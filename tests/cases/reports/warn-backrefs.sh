# --warn-backrefs names each reference that only an earlier archive satisfies.
# @differs on bfd: it fails such a link
compile early.c <<< 'int later(void); int early(void) { return later(); }'
compile later.c <<< 'int later(void) { return 0; }'
compile main.c <<< 'int early(void); int main(void) { return early(); }'
archive libearly.a early.o later.o
silently link main.o libearly.a -Wl,--warn-backrefs
silently link libearly.a main.o
succeeds link libearly.a main.o -Wl,--warn-backrefs
says 'backward reference' early 'main\.o' 'libearly\.a\(early\.o\)'
lacks 'later\.o' cat messages
run
silently link libearly.a main.o -Wl,--warn-backrefs,--warn-backrefs-exclude='*early.a*'
fails link libearly.a main.o -Wl,--warn-backrefs,--fatal-warnings
