# The symbol table has each symbol's binding, type and size, with locals first and after their file.
compile one.c <<< 'static int twin[2] = {1}; int *one(void) { return twin; } HIDDEN int concealed = 1;'
compile two.c <<< 'static int twin[3] = {2}; WEAK int *two(void) { return twin; } __thread int local;'
compile main.c <<< 'int main(void) { return puts("") < 0; }'
link main.o one.o two.o
run
table() { readelf -sW a.out | sed -n 's/\[<localentry>: 8\]//; /\.symtab/,$p'; }
twins() { table | awk '$4 == "FILE" { file = $8 } $8 == "twin" { print file, $3, $4, $5 }' | xargs; }
prints 'one.c 8 OBJECT LOCAL two.c 12 OBJECT LOCAL' twins
has 'FUNC +GLOBAL +DEFAULT +[0-9]+ one$' table
has 'FUNC +WEAK +DEFAULT +[0-9]+ two$' table
has ' 0+ +4 TLS +GLOBAL .* local$' table
has 'GLOBAL +DEFAULT +UND puts' table
has 'OBJECT .* concealed$' table
