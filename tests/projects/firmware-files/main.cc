#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" {
extern char data_load[], data_start[], data_end[], __bss_start__[], __bss_end__[], stack_top[];
void initialise_monitor_handles(), __libc_init_array();
}

struct Failure { int code; };
static volatile int counter = 40;
static volatile double two = 2;
static struct Announcer { Announcer() { printf("constructed "); } } announcer;

__attribute__((noipa)) static int in_flash(int x) {
    if (x > 5) throw Failure{x};
    return counter + x;
}

// RAM is 512 MiB from the flash, so both calls need a thunk, and the unwinder has to find code in both.
__attribute__((noipa, section(".ram"))) static int in_ram(int x) { return in_flash(x) + 1; }

__attribute__((noipa)) static void work() {
    printf("%d %.3f ", in_ram(1), sqrt(two));
    try {
        in_ram(7);
    } catch (const Failure &failure) {
        printf("caught %d\n", failure.code);
    }
}

int main() { work(); }

extern "C" void reset() {
#ifdef __ARM_FP
    // Turns the floating-point unit on.
    *(volatile unsigned *)0xe000ed88 |= 0xf << 20;
#endif
    memcpy(data_start, data_load, data_end - data_start);
    memset(__bss_start__, 0, __bss_end__ - __bss_start__);
    initialise_monitor_handles();
    __libc_init_array();
    work();
    exit(0);
}

static void fault() { _Exit(1); }

__attribute__((used, section(".vectors"))) static void *const vectors[] = {stack_top, (void *)reset, (void *)fault, (void *)fault};
