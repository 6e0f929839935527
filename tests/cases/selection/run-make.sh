# `sluice --run` makes a build link with Sluice, and passes on its exit status.
# @differs on bfd lld gold: they lack --run
export HOME=$PWD
echo 'int main(void) { return 0; }' > main.c
printf '%s\n' 'all: by-gcc by-clang by-musl-gcc by-g++ direct.so' \
    $'by-%: ; $* main.c -o $@' 'direct.so: main.o ; $(LD) -shared main.o -o $@' > Makefile
"$sluice" --run make -s
for program in by-gcc by-clang by-musl-gcc by-g++; do
    has Sluice readelf -p .comment "$program"
    run "./$program"
done
has Sluice readelf -p .comment direct.so
ends_with 7 "$sluice" --run sh -c 'exit 7'
