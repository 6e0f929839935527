// Run as `threads ROOT PLUGIN`, on the C library that is installed under ROOT.
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 4 };
static __thread int own = 7;
static int (*count_calls)(void);

static void *work(void *unused) {
    errno = 0;
    assert(close(-1) == -1 && errno == EBADF);
    assert(++own == 8);
    assert(!count_calls || (count_calls() == 101 && count_calls() == 102));
    char *text;
    volatile double zero = 0;
    assert(asprintf(&text, "%.1f", cos(zero) + exp(zero)) == 3);
    return text;
}

#ifndef STATIC
static void note_cancelled(void *flag) { *(int *)flag = 1; }

// Cancelling a thread makes the C library open libgcc_s, and unwind through its own frames.
static void *wait_to_be_cancelled(void *flag) {
    pthread_cleanup_push(note_cancelled, flag);
    for (;;) pause();
    pthread_cleanup_pop(0);
}

static int count_own_modules(struct dl_phdr_info *module, size_t size, void *root) {
    static int count;
    count += strncmp(module->dlpi_name, root, strlen(root)) == 0;
    return count == 3;
}
#endif

int main(int count, char **arguments) {
    pthread_t threads[THREADS];
#ifndef STATIC
    // The loader, libc and libm.
    assert(dl_iterate_phdr(count_own_modules, arguments[1]) == 1);
    void *plugin = dlopen(arguments[2], RTLD_LAZY);
    assert(plugin && (count_calls = dlsym(plugin, "count_calls")));
    assert(dlvsym(RTLD_DEFAULT, "realpath", "GLIBC_2.2.5") != dlvsym(RTLD_DEFAULT, "realpath", "GLIBC_2.3"));

    int was_cancelled = 0;
    assert(!pthread_create(threads, NULL, wait_to_be_cancelled, &was_cancelled));
    assert(!pthread_cancel(threads[0]) && !pthread_join(threads[0], NULL) && was_cancelled);
#endif
    for (int index = 0; index < THREADS; index++) assert(!pthread_create(&threads[index], NULL, work, NULL));
    for (int index = 0; index < THREADS; index++) {
        void *text;
        assert(!pthread_join(threads[index], &text) && strcmp(text, "2.0") == 0);
        free(text);
    }
    assert(own == 7);
}
