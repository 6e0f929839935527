/* Runs whichever units were linked, in two threads. Each unit enrols itself and prints what its names mean. */
#include <pthread.h>
#include <stdio.h>

static void (*units[256])(void);
static const void *addresses[4096];
static int unit_count, address_count;

/* The last C++ unit to have run leaves a function that throws, for the next one to call. */
void (*thrower)(void);

void say(const char *what, long value) { printf("%s %ld\n", what, value); }

void enrol(const char *name, void (*unit)(void)) { say(name, unit_count), units[unit_count++] = unit; }

/* Addresses differ from one linker to another. Which of them are equal does not. */
void see(const char *what, const void *address, long alignment) {
    int number = 0;
    while (number < address_count && addresses[number] != address) number++;
    if (number == address_count) addresses[address_count++] = address;
    say(what, !address ? -1 : (unsigned long)address % alignment ? -2 : number);
}

static void *visit(void *unused) {
    for (int unit = 0; unit < unit_count; unit++) units[unit]();
    return unused;
}

int main(void) {
    pthread_t thread;
    visit(0);
    return pthread_create(&thread, 0, visit, 0) || pthread_join(thread, 0);
}
