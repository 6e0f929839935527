# Equal strings of any character width are stored once, and every reference finds its own.
# @for compiler: gcc clang
# @for kind: static pie
for name in one two; do
    compile "$name.c" -O2 <<EOF
const void *$name[] = {"only in $name", "in both objects", u"sixteen \u0100 bits", U"thirty-two \u0100 bits", "", "in both objects" + 8};
const char *${name}_code(void) { return "in both objects"; }
EOF
done
compile main.c <<'EOF'
extern const char *one[], *two[], *one_code(void), *two_code(void);
int main(void) {
    for (int i = 1; i < 6; i++) assert(one[i] == two[i]);
    assert(one_code() == two_code() && !*one[4]);
    assert(!memcmp(one[2], u"sixteen \u0100 bits", 30) && !memcmp(one[3], U"thirty-two \u0100 bits", 72));
    printf("%s, %s, %s, %s\n", one[0], two[0], two_code(), two[5]);
}
EOF
link main.o one.o two.o
prints 'only in one, only in two, in both objects, objects' run
