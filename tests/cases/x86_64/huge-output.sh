# An output may exceed 4 GiB. Large sections go last, so that small code and data still reach each other.
# @differs on bfd lld gold: the audits would read the whole file, so it runs Sluice directly
# Alignment makes the distance, so the file is mostly holes.
for number in {1..5}; do
    compile $number.s <<< ".section .ldata,\"awl\"; .balign 8; .globl far$number; far$number: .quad $number, near"
    poke_section $number.o .ldata alignment $((1 << 30))
done
compile main.c -mcmodel=medium -fno-pie <<'END'
int near = 42;
extern struct { long number; int *near; char rest[1 << 20]; } far1, far5;
int main(void) { printf("%ld %ld %d %d\n", far1.number, far5.number, *far5.near, near); }
END
trap 'rm -f a.out' EXIT
mkdir direct && ln -s "$sluice" direct/ld
gcc -Bdirect -no-pie {1..5}.o main.o -Wl,--build-id
holds "$(stat -c %s a.out) > 1 << 32 && $(address far5) > 1 << 32"
prints '1 5 42 42' run
