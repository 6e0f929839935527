# Under the name `ld`, the answers to the probes of libtool, Meson, CMake and Linux are those they look for.
# @differs on lld gold: they answer under their own names
mkdir probe
ln -s "$(command -v "$sluice")" probe/ld
has '^GNU ld \(.*\) [0-9]+\.[0-9]+$' probe/ld -v
lacks ' [01]\.' probe/ld -v
for pattern in ': supported targets:.* elf' no-whole-archive --push-state --dependency-file; do
    has "$pattern" probe/ld --help
done
compile main.c <<< 'int main(void) { return 0; }'
succeeds gcc -Bprobe main.o -Wl,--version
says '^GNU ld'
lacks a.out ls
succeeds probe/ld --gc-sections -v
fails probe/ld --no-such-option -v
on sluice has '^sluice v[0-9.]+ \(compatible with GNU linkers\)$' "$sluice" -v
