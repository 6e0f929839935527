# PT_TLS starts at the alignment of its strictest member, and .tbss takes no room in the file or the image.
# @for compiler: gcc musl
# @for kind: static static-pie no-pie pie shared
# @except musl static-pie: musl-gcc cannot ask for one
compile data.c <<< '__thread char data[3] = {1, 2, 3};'
compile zeroed.c <<< '__thread char zeroed[100001] ALIGNED(256);'
compile main.c <<'EOF'
#include <pthread.h>
extern __thread char data[3], zeroed[100001];
void *check(void *unused) {
    assert(ADDRESS(zeroed) % 256 == 0 && data[0] == 1 && data[2] == 3);
    for (int i = 0; i < sizeof zeroed; i++) assert(zeroed[i]++ == 0);
    return 0;
}
int main(void) { pthread_t thread; check(0); pthread_create(&thread, 0, check, 0); pthread_join(thread, 0); }
EOF
link main.o data.o zeroed.o -pthread
run
holds "$(segment TLS alignment) == 256 && $(segment TLS address) % 256 == 0"
holds "$(segment TLS file-size) < 256 && $(segment TLS memory-size) > 100001"
holds "$(section .data address) - $(segment TLS address) < 100001"
