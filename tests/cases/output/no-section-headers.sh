# -z nosectionheader leaves only what the loader reads.
# @for kind: static pie
# @differs on bfd gold lld: GNU ld has it from 2.41
compile main.c -g <<< 'char zeros[9000]; int main(void) { printf("%d\n", zeros[8000]); }'
# With .comment goes the linker's name, so this passes by the audits.
mkdir foreign
ln -s "$sluice" foreign/ld
gcc -Bforeign "${link_flags[@]}" main.o -Wl,-z,nosectionheader,--build-id -o foreign/a.out
prints 0 run foreign/a.out
has 'no sections' sections foreign/a.out
has 'Build ID' notes foreign/a.out
read -r offset size < <(segments foreign/a.out | awk '$1 == "LOAD" { last = $2 " " $5 } END { print last }')
holds "$(stat -c %s foreign/a.out) == $offset + $size"
fails ld -r -z nosectionheader main.o
says 'nosectionheader with -r'
