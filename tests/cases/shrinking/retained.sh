# Without its only reference, the output is smaller by exactly what the size report says a function retains.
# @differs on bfd lld gold: they lack the option
# @for kind: static pie
# @except riscv64: the report counts code before it shrinks
export SLUICE_TEST_AUDITS=repeat # eu-elflint needs another linker's output to compare with.
flags=(-ffunction-sections -fdata-sections -Os -fno-inline -fno-ipa-icf -Wno-return-type)
compile feature.c "${flags[@]}" <<'END'
int shared(int), left(int), right(int), pong(int);
const char table[1024] ALIGNED(1) = {1};
int ping(int n) { return n ? pong(n - 1) : table[ADDRESS(n)]; }
int pong(int n) { return ping(n) + 1; }
int feature(int n) { return left(n) + right(n) + shared(n) + ping(n); }
END
compile sides.c "${flags[@]}" <<< 'int base(int); int left(int n) { return base(n) + 1; } int right(int n) { return base(n) + 2; }'
compile base.c "${flags[@]}" <<< 'int base(int n) { return n * 3; }'
compile shared.c "${flags[@]}" <<< 'int shared(int n) { return n; }'
archive libfeature.a feature.o sides.o base.o
# Either way main is the same size.
for callee in feature shared; do
    compile "with-$callee.c" "${flags[@]}" <<< "int shared(int), $callee(int); int main(int n) { printf(\"%d\n\", $callee(n) + shared(2)); }"
    link "with-$callee.o" shared.o libfeature.a -Wl,--gc-sections,--size-report="$callee.json",-Map="$callee.map" -o "$callee"
done
prints 14 run ./feature
prints 3 run ./shared

ask() { python3 -c "import json; r = json.load(open('$1.json')); find = lambda kind, name: next(e for e in r[kind] if e['name'] == name); print($2)"; }
retained=$(ask feature 'find("symbols", "feature")["retained"]')
holds "retained > 1024 && $(ask feature 'r["live_bytes"]') - $(ask shared 'r["live_bytes"]') == retained"

# The same by other means: the input sections in the map, and the unwind records in the file.
measure() {
    local sum=0 size
    for size in $(awk '$5 ~ /\.o\)?:\(\.(text|rodata|data|bss)/ { print $3 }' "$1.map"); do sum=$((sum + 16#$size)); done
    echo $((sum + $(section .eh_frame size "$1")))
}
holds "$(measure feature) - $(measure shared) == retained"

# Neither side retains `base`, but the object that has both does.
prints feature ask feature 'r["symbols"][find("symbols", "base")["dominator"]]["name"]'
prints True ask feature 'find("symbols", "left")["retained"] == find("symbols", "left")["own"]'
prints "$(ask feature 'sum(find("symbols", name)["own"] for name in ("left", "right", "base"))')" \
    ask feature 'find("objects", "libfeature.a(sides.o)")["retained"]'
prints "$retained" ask feature 'find("libraries", "libfeature.a")["retained"]'
prints True ask feature 'all(sum(e["own"] for e in r[kind]) == r["live_bytes"] for kind in ("symbols", "objects", "libraries"))'
