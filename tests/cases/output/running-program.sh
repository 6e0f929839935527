# Relinking disturbs neither a running program, nor its loaded library, nor a hard link to the old file.
version() {
    library libx.so <<< "int theirs(void) { return $1; }"
    compile main.c <<< "int theirs(void); int main(void) { puts(\"ready\"); fflush(stdout); getchar(); printf(\"%d %d\\n\", $1, theirs()); }"
    link main.o -L. -lx
}
version 1
ln a.out linked
cp a.out before
mkfifo to from
run < to > from &
exec 3> to 4< from
read -r -u 4
version 2
exec 3>&-
prints '1 1' cat <&4
wait $!
cmp linked before
prints $'ready\n2 2' run
