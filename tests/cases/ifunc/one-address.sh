# An IFUNC has one address, whether PIC code, the output's own kind of code or data takes it.
# @for kind: static static-pie no-pie pie shared
# @differs on bfd with pie: code gets the PLT entry and data the implementation
# @differs on bfd with static-pie: code gets the PLT entry and data the implementation
compile pick.c <<'EOF'
static int answer(void) { return 42; }
static void *resolve(void) { return answer; }
int function(void) __attribute__((ifunc("resolve")));
void *from_definer(void) { return function; }
EOF
compile pic.c -fPIC <<< 'int function(void); void *from_pic(void) { return function; }'
compile data.c <<< 'int function(void); void *writable = function, *const constant = function;'
compile main.c <<'EOF'
int function(void);
extern void *from_definer(void), *from_pic(void), *writable, *const constant;
int main(void) {
    void *address = (void *)ADDRESS(function);
    assert(from_definer() == address && from_pic() == address && writable == address && constant == address);
    printf("%d\n", ((int (*)(void))address)());
}
EOF
link main.o pick.o pic.o data.o
prints 42 run
