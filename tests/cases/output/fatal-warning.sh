# A warning under --fatal-warnings fails the link before the output appears.
compile x.c <<< 'void other(void) {}'
fails ld x.o --fatal-warnings -e absent -o program
says absent
lacks program ls -A
