# Whatever byte of an object is damaged, the link ends with status 0 or 1 and without a panic.
# @differs on bfd lld gold: they make no such promise
compile x.cc -fPIC -O2 <<'EOF'
thread_local int local = 1;
inline __attribute__((noinline)) const char *text() { return local ? "one" : "two"; }
int use() { try { return puts(text()); } catch (...) { return 0; } }
EOF
has '^[1-9][0-9]* linked, [1-9][0-9]* refused, 0 crashed, 0 hung$' \
    python3 "$harness_folder/../damage.py" --copies=300 x.o "$sluice" -shared --eh-frame-hdr -o out.so
rm -f out.so
