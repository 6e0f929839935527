# Programs built with AddressSanitizer or ThreadSanitizer run and report, also about a library. gcc's runtimes
# are shared libraries; clang's are whole archives, exported through a dynamic list.
# @for compiler: gcc clang
# @only x86_64: their run-time libraries do not work under an emulator
compile table.c -fPIC -fsanitize=address <<< 'int table[4];'
cc -shared table.o -fsanitize=address -o libtable.so
compile main.c -fPIC -fsanitize=address -w <<< 'extern int table[]; int main(int n, char **v) { return table[n + 2]; }'
link main.o libtable.so -fsanitize=address -Wl,--gc-sections
export {A,T}SAN_OPTIONS=symbolize=0:detect_leaks=0
# The runtimes need particular addresses to be free, which wide randomisation of the layout does not ensure.
silently run setarch -R ./a.out
fails run setarch -R ./a.out one-more
says global-buffer-overflow

compile race.c -fsanitize=thread <<'EOF'
#include <pthread.h>
int counter, done;
void *count(void *unused) { counter++; __atomic_store_n(&done, 1, __ATOMIC_RELAXED); return 0; }
int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, count, 0);
    while (!__atomic_load_n(&done, __ATOMIC_RELAXED)) sched_yield();
    counter++;
    pthread_join(thread, 0);
}
EOF
link race.o -fsanitize=thread -pthread
ends_with 66 setarch -R ./a.out
says 'data race'
