# A C program with code, constants, data and zeroed data runs in every kind of output.
# @for compiler: gcc clang musl
# @for kind: static static-pie no-pie pie shared
# @except musl static-pie: musl-gcc cannot ask for one
compile data.c <<'EOF'
const char greeting[] = "hello";
int counter = 40, zeroed[5000];
int *pointer = &counter;
int add(int amount) { return *pointer += amount; }
EOF
compile main.c <<'EOF'
extern const char greeting[];
extern int zeroed[5000];
int add(int);
int main(void) {
    for (int i = 0; i < 5000; i++) assert(zeroed[i]++ == 0);
    printf("%s %d\n", greeting, add(2));
}
EOF
link main.o data.o
prints 'hello 42' run
case $kind in
    static | no-pie) has 'Type: +EXEC' readelf -h a.out ;;
    *) has 'Type: +DYN' readelf -h "$output" ;;
esac
case $kind in
    no-pie | pie) has INTERP segments ;;
    *) lacks INTERP segments ;;
esac
case $kind in
    static) lacks DYNAMIC segments ;;
    static-pie | pie) has 'FLAGS_1.*PIE' dynamic ;;
    *) lacks 'FLAGS_1.*PIE' dynamic ;;
esac
