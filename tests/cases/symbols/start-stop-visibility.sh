# -z start-stop-visibility decides whether a library exports __start_X. It uses its own in any case.
# @differs on lld gold: they let another module replace one of default visibility
compile x.c -fPIC <<< 'SECTION("list") static int item = 1; extern int __start_list[]; int first(void) { return *__start_list; }'
compile main.c <<< 'int __start_list[] = {2}, first(void); int main(void) { printf("%d\n", first()); }'
for setting in 'hidden first' 'protected __start_list first' 'default __start_list first'; do
    read -r visibility names <<< "$setting"
    cc -shared x.o -Wl,-z,start-stop-visibility="$visibility" -o libx.so
    # GNU ld 2.40 lists even the hidden symbol.
    on sluice prints "$names" exports libx.so
    link main.o libx.so
    prints 1 run
done
