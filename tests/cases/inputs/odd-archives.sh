# Archives may be empty, hold odd-sized files that are not objects, and repeat a member's name.
printf '!<arch>\n' > empty.a
printf odd > notes.txt
mkdir one two
compile one/same.c <<< 'int one = 1;'
compile two/same.c <<< 'int two = 2;'
compile nothing.s < /dev/null
ar qcs lib.a notes.txt one/same.o nothing.o two/same.o
compile main.c <<< 'extern int one, two; int main(void) { printf("%d %d\n", one, two); }'
link main.o empty.a lib.a -Wl,--whole-archive empty.a -Wl,--no-whole-archive nothing.o
prints '1 2' run
