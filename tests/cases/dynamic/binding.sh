# A function is bound at its first call, or with -z now when the program starts.
# @for kind: no-pie pie shared
compile main.c <<< 'void vanishes(void); int stays(void); int main(int n) { if (n > 1) vanishes(); printf("%d\n", stays()); }'
link_and_remove_function() {
    library libx.so <<< 'void vanishes(void) {} int stays(void) { return 42; }'
    link main.o libx.so "$@"
    library libx.so <<< 'int stays(void) { return 42; }'
}
link_and_remove_function -Wl,-z,now,-z,lazy
lacks NOW dynamic
prints 42 run
link_and_remove_function -Wl,-z,now
has 'FLAGS.*BIND_NOW' dynamic
has 'FLAGS_1.*NOW' dynamic
ends_with 127 run
says vanishes
