# Debug strings are merged across objects, and the result passes a DWARF verifier.
# @for compiler: gcc clang
for name in one two; do
    compile "$name.c" -g -O1 <<< "struct a_shared_type_name { int member_of_$name; } $name;"
done
compile main.c -g <<< 'int main(void) { return 0; }'
link main.o one.o two.o
prints 1 grep -c a_shared_type_name <(readelf -p .debug_str a.out)
succeeds llvm-dwarfdump --verify a.out
succeeds debug 'ptype one' 'ptype two'
says member_of_one member_of_two
