# A hidden reference never binds to a shared library: it takes a later member, or is an error.
# @differs on lld: it does not look past the library
library libx.so <<< 'const char *which(void) { return "library"; }'
compile member.c <<< 'const char *which(void) { return "archive"; }'
archive lib.a member.o
compile main.c <<< 'HIDDEN const char *which(void); int main(void) { puts(which()); }'
link main.o libx.so lib.a
prints archive run
link libx.so main.o lib.a
prints archive run
fails link main.o libx.so
says which main.o
