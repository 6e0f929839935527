# Commons merge to the largest size and alignment; they lose to a definition and beat a weak one.
# @for kind: static pie shared
compile first.c -fcommon <<< 'char merged[8] ALIGNED(256), after; int defined, over_weak;'
compile second.c -fcommon <<< 'char merged[4000]; int defined = 5; WEAK int over_weak = 6;'
compile main.c <<'EOF'
extern char merged[], after;
extern int defined, over_weak;
int main(void) {
    assert(ADDRESS(merged) % 256 == 0);
    memset(merged, 1, 4000);
    printf("%d %d %d\n", after, defined, over_weak);
}
EOF
for order in 'first.o second.o' 'second.o first.o'; do
    link main.o $order
    prints '0 5 0' run
    has '0fa0 B merged' nm -S "$output"
done
