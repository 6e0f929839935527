# Under any limit on memory, a link gives the right file or says that memory ran out.
# @differs on bfd lld gold: they make no such promise
seq -f '.globl s%g' 100000 | sed 's/.globl \(.*\)/&; \1: .byte 0/' | compile many.s
"$sluice" -shared many.o -o whole.so
mkdir out
limited() (ulimit -v "$1" && "${@:2}")
outcomes=
for ((kib = 8000; kib < 400000; kib += kib / 6)); do
    limited $kib "$sluice" --version > /dev/null 2>&1 || continue
    echo previous > out/x.so
    if limited $kib "$sluice" -shared many.o -o out/x.so 2> messages; then
        cmp whole.so out/x.so
    else
        holds "$? == 1"
        says 'out of memory|Cannot allocate memory'
        prints previous cat out/x.so
    fi
    outcomes+=" $(stat -c %s out/x.so)"
    prints x.so ls -A out
done
has "^ 9 .* $(stat -c %s whole.so)$" echo "$outcomes"
