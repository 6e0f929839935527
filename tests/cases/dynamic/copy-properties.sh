# A copied variable keeps its size, its alignment and its protection against writes.
# @for kind: no-pie pie
library libx.so <<'EOF'
char small = 1, aligned[300] ALIGNED(512) = {[299] = 2};
const int constant = 3;
const int *const relocated = &constant;
EOF
compile main.c <<'EOF'
#include <unistd.h>
extern char small, aligned[];
extern const int constant, *const relocated;
int writable(const void *place) {
    int ends[2];
    assert(pipe(ends) == 0 && write(ends[1], place, 1) == 1);
    return read(ends[0], (void *)place, 1) == 1;
}
int main(void) {
    assert(small == 1 && aligned[299] == 2 && ADDRESS(aligned) % 512 == 0 && relocated == &constant);
    printf("%d %d %d\n", writable(&small), writable(&constant), writable(&relocated));
}
EOF
link main.o libx.so
prints '1 0 0' run
