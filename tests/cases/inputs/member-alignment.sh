# An archive member is read correctly at every even offset modulo 8.
# @for remainder: 0 2 4 6
compile member.cc -g -O1 <<'EOF'
static thread_local long counter = 40;
inline __attribute__((noinline)) void raise(const char *text) { throw text; }
const char *member(long *out) {
    try { raise("thrown"); } catch (const char *text) { *out = counter += 2; return text; }
    return 0;
}
EOF
compile main.cc <<< 'const char *member(long *); int main() { long n; auto s = member(&n); printf("%s %ld\n", s, n); }'
for size in 2 4 6 8; do
    head -c "$size" /dev/zero > padding
    archive lib.a padding member.o
    offset=$(grep -aboP '\x7fELF' lib.a | cut -d: -f1)
    ((offset % 8 != remainder)) || break
done
holds "$offset % 8 == $remainder"
link_cxx main.o lib.a
prints 'thrown 42' run
