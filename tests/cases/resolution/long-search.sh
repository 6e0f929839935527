# After a search of very many passes, a group still goes back to its libraries, and PROVIDE still finds its member.
# @differs on lld gold: they do not search for what PROVIDE uses
pointer() { printf '.data; .globl %s; .type %s, %%object; %s: .dc.a %s\n' "$1" "$1" "$1" "$2" | compile "$1.s"; }
pointer first 'n1, provided'
for number in {1..60}; do pointer "n$number" "n$((number + 1))"; done
pointer n61 shared_value
library libshared.so <<< 'int shared_value = 40;'
compile used.c -fPIC <<< 'int used = 2;'
archive odd.a n{61..1..2}.o
archive even.a n{60..2..2}.o used.o
echo 'PROVIDE(provided = used);' > provide.ld
# Without the compiler's archives, beside which these passes would count for little.
ld -shared first.o provide.ld --as-needed --start-group libshared.so odd.a even.a --end-group -o libchain.so
prints libshared.so needed libchain.so
compile main.c -fPIC <<< 'extern void *first[]; int main(void) {
    void **at = first;
    for (int step = 0; step < 62; step++) at = *at;
    printf("%d\n", *(int *)at + *(int *)first[1]);
}'
link main.o -L. -lchain -Wl,-rpath-link,.
prints 42 run
