# gcc -B with --print-ld-dir, and clang --ld-path, select a Sluice that was installed as one file.
# @differs on bfd lld gold: they lack --print-ld-dir
mkdir foreign home
cp "$sluice" foreign/sluice
export HOME=$PWD/home
echo 'int main(void) { return 0; }' > main.c
gcc -B"$(foreign/sluice --print-ld-dir)" main.c -o by-gcc
clang --ld-path=foreign/sluice main.c -o by-clang
for program in by-gcc by-clang; do
    has Sluice readelf -p .comment "$program"
    run "./$program"
done
