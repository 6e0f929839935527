# --icf=safe folds what is only called, and nothing whose address the program or another module may compare.
# @for compiler: gcc clang
# @for kind: no-pie pie
# @differs on bfd: it does not fold
# @differs on lld with gcc: it folds nothing of an object that has no .llvm_addrsig
for side in a b; do
    compile $side.c -O1 -ffunction-sections -fdata-sections -DSIDE"(name)=name##_$side" <<'END'
int SIDE(called)(int n) { return 3 * n + 1; }
int SIDE(taken)(int n) { return 5 * n + 1; }
int SIDE(stored)(int n) { return 7 * n + 1; }
int SIDE(exported)(int n) { return 9 * n + 1; }
const int SIDE(table)[3] = {1, 2, 3};
__attribute__((noinline)) static void *itself(int n) { return n ? (void *)itself : 0; }
void *SIDE(own_address)(int n) { return itself(n); }
END
done
compile main.c -O1 <<'END'
int called_a(int), called_b(int), taken_a(int), taken_b(int), stored_a(int), stored_b(int);
void *own_address_a(int), *own_address_b(int);
extern const int table_a[], table_b[];
void *stored[] = {stored_a, stored_b};
int same(const void *volatile a, const void *volatile b) { return a == b; }
int main(void) {
    printf("%d %d %d %d %d\n", called_a(1) + called_b(2), same(taken_a, taken_b), same(stored[0], stored[1]),
           same(own_address_a(1), own_address_b(1)), same(table_a, table_b));
}
END
# objcopy leaves the list of addresses in place, but no longer true.
objcopy --add-symbol shifted=1,local main.o copied.o
# For Arm it also leaves the list's link to the symbols, so that no linker can tell.
[[ $machine != arm ]] || cp main.o copied.o
for main in main.o copied.o; do
    link $main a.o b.o -Wl,--icf=safe,--export-dynamic-symbol='exported_*'
    prints '11 0 0 0 0' run
    holds "$(address exported_a) != $(address exported_b)"
    on sluice holds "$(address called_a) == $(address called_b)"
done

link main.o a.o b.o -Wl,--icf=all
prints '11 1 1 1 0' run
link main.o a.o b.o -Wl,--icf=all,--ignore-data-address-equality
prints '11 1 1 1 1' run
