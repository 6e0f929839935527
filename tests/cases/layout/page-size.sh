# Segments are aligned to -z max-page-size, in the file as in memory.
# @for size: 4096 65536 2097152
# @for kind: no-pie pie
compile main.c <<< 'int data = 42; int main(void) { printf("%d\n", data); }'
link main.o -Wl,-z,max-page-size="$size",-z,common-page-size=4096
prints 42 run
while read -r offset address alignment; do
    holds "$alignment == $size && ($address - $offset) % $size == 0"
done < <(segments | awk '$1 == "LOAD" { print $2, $3, $NF }')
