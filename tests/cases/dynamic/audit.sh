# The loader reports to the audit libraries that --audit and --depaudit name.
# @differs on lld gold: they have no such options
for name in first second third; do
    library "lib$name.so" <<< "unsigned la_version(unsigned version) { puts(\"$name\"); fflush(stdout); return version; }"
done
compile main.c <<< 'int main(void) {}'
link main.o -Wl,--audit,libfirst.so,--audit=libsecond.so,--audit,libfirst.so,-P,libthird.so
has 'AUDIT.*\[libfirst.so:libsecond.so\]' dynamic
prints 'first second third' xargs < <(run)

# A program takes over those of a library that it needs.
library libx.so -Wl,--audit=libsecond.so <<< 'int x;'
link main.o -Wl,--no-as-needed libx.so
prints second run
