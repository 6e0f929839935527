# Of an archive and a shared library that both define a name, the first supplies it; an object beats both.
compile member.c <<< 'const char *which(void) { return "archive"; }'
archive lib.a member.o
library libfirst.so <<< 'WEAK const char *which(void) { return "first"; }'
library libsecond.so <<< 'const char *which(void) { return "second"; }'
compile object.c <<< 'WEAK const char *which(void) { return "object"; }'
compile main.c <<< 'const char *which(void); int main(void) { puts(which()); }'
sees() { link main.o "${@:2}" && prints "$1" run; }
sees archive lib.a libsecond.so
sees second libsecond.so lib.a
sees first libfirst.so libsecond.so
sees object libsecond.so object.o
