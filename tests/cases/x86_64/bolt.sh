# With --emit-relocs, BOLT can move every function of a program that has jump tables, exceptions and TLS.
# @for kind: pie no-pie
compile main.cc -O2 -fno-reorder-blocks-and-partition <<'EOF'
thread_local int calls = 3;
__attribute__((noinline)) int choose(int key) {
    switch (key) {
        case 0: return printf("a ");
        case 1: return printf("%d ", key) + 7;
        case 2: throw 100;
        case 3: return calls++;
        case 4: return 20 + calls;
        default: return 1;
    }
}
int (*chooser)(int) = choose;
int main() {
    int sum = 0;
    for (int key = 0; key < 6; key++) try { sum += chooser(key); } catch (int value) { sum += value; }
    printf("%d\n", sum);
}
EOF
link_cxx main.o -Wl,--emit-relocs
succeeds llvm-bolt-19 a.out -o moved --lite=0 --reorder-blocks=reverse
says 'enabling relocation mode'
holds "$(address _Z6choosei moved) != $(address _Z6choosei)"
prints 'a 1 139' run ./moved
