# Compressed debug sections are read.
compile main.c -g -gz=zlib <<< $'int main(void) {\n    int local = 42;\n    return local - 42;\n}'
has '\.debug_.* [A-Z]*C ' sections main.o
link main.o
succeeds debug 'break main.c:3' run 'print local'
says '\$1 = 42'
