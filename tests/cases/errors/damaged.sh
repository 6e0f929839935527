# Whatever byte of an object is damaged, the link ends with status 0 or 1 and without a panic.
# @differs on bfd lld gold: they make no such promise
compile x.cc -fPIC -O2 <<'EOF'
thread_local int local = 1;
inline __attribute__((noinline)) const char *text() { return local ? "one" : "two"; }
int use() { try { return puts(text()); } catch (...) { return 0; } }
EOF
# Bytes that would only ask for a huge output are bounded by the limit on file size.
trap '' XFSZ
ulimit -f 100000
size=$(stat -c %s x.o)
for ((at = 4; at < size; at += 13)); do
    cp x.o damaged.o
    printf '\xfe' | dd of=damaged.o bs=1 seek="$at" conv=notrunc status=none
    status=0
    "$sluice" -shared --eh-frame-hdr damaged.o -o out.so 2> messages || status=$?
    if ((status > 1)) || grep -q 'panic\|internal error' messages; then fail "with byte $at damaged:" "$(< messages)"; fi
    rm -f out.so
done
