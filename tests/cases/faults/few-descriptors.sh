# A link holds few descriptors however many inputs it has. With too few, it says so and leaves the previous output.
# @differs on bfd lld gold: they make no such promise
compile x.c <<< 'static const char padding[40000] __attribute__((used)) = {1};'
for number in {1..100}; do ln x.o "$number.o"; done
arguments=(-shared --threads=1 [0-9]*.o)
"$sluice" "${arguments[@]}"
cp a.out whole
mkdir foreign
gcc -shared -fPIC -o foreign/limited.so -xc - <<'END'
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
/* Loaded into the linker, so that the limit does not stop the loader. */
__attribute__((constructor)) static void limit(void) {
    for (int descriptor = 3; descriptor < 256; descriptor++) close(descriptor);
    rlim_t most = atoi(getenv("MOST"));
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
}
END
fails env MOST=3 LD_PRELOAD=foreign/limited.so "$sluice" "${arguments[@]}"
says 'Too many open files'
cmp whole a.out
rm a.out
succeeds env MOST=6 LD_PRELOAD=foreign/limited.so "$sluice" "${arguments[@]}"
cmp whole a.out
