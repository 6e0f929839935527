# With the table of emulated thread-locals, a collector finds a pointer that only such a variable holds: in each
# thread, in the program, and in a library that comes and goes. The table keeps nothing alive.
# @differs on bfd lld gold: they make no such table
# @for compiler: clang
# @for kind: no-pie pie
# @for collect: gc-sections no-gc-sections
# @except i386 no-pie: there the program gets a copy of the library's variable, and lists that too
# @except arm no-pie: the same
# @except riscv64: this clang refers to an emulated variable by its native name
export SLUICE_TEST_AUDITS=repeat # eu-elflint needs another linker's output to compare with.
cat > module.h <<'END'
struct control { uintptr_t size, align, index; void *initial; };
struct module { struct control **start, **stop; };
extern HIDDEN struct control *__start_emutls_vars[], *__stop_emutls_vars[];
#define THIS_MODULE ((struct module){__start_emutls_vars, __stop_emutls_vars})
END
flags=(-femulated-tls -fdata-sections -ffunction-sections)
compile plugin.c "${flags[@]}" -fPIC <<'END'
#include "module.h"
static __thread struct { long before; void *held; } local;
__thread int exported;
HIDDEN __thread char unused[99];
void hold(void *pointer) { local.held = pointer; }
struct module module(void) { return THIS_MODULE; }
END
cc -shared plugin.o -Wl,--"$collect",-z,pack-relative-relocs -o libplugin.so
compile shared.c "${flags[@]}" -fPIC <<< '__thread char borrowed[5];'
cc -shared shared.o -o libshared.so
compile other.c "${flags[@]}" <<< 'WEAK __thread void *global; static __thread short same; short *other(void) { return &same; }'
compile main.c "${flags[@]}" <<'END'
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include "module.h"
void *__emutls_get_address(struct control *);
__thread void *global;
static __thread char same[3] = "ab";
extern __thread char borrowed[5];
__thread char unused[77];
short *other(void);
static struct module modules[2];
static void (*hold)(void *);

/* Counts the words that hold `wanted`, in the calling thread's instances. */
static int scan(void *wanted) {
    int found = 0;
    for (struct module *module = modules; module < modules + 2; module++)
        for (struct control **control = module->start; control < module->stop; control++)
            for (size_t word = 0; word < (*control)->size / sizeof wanted; word++)
                found += ((void **)__emutls_get_address(*control))[word] == wanted;
    return found;
}
static void *mutate(void *foreign) {
    void *ours = malloc(1), *theirs = malloc(1);
    assert(scan(ours) == 0 && scan(foreign) == 0);
    global = ours;
    if (hold) hold(theirs);
    assert(scan(ours) == 1 && scan(theirs) == !!hold && *same == 'a' && !*other() && !*borrowed);
    return ours;
}
static void in_threads(void) {
    pthread_t threads[4];
    void *foreign = mutate(threads);
    for (int n = 0; n < 4; n++) pthread_create(threads + n, 0, mutate, foreign);
    for (int n = 0; n < 4; n++) pthread_join(threads[n], 0);
}
static void list(struct module module) {
    for (struct control **control = module.start; control < module.stop; control++) printf("%d ", (int)(*control)->size);
    puts("end");
}
int main(void) {
    list(modules[0] = THIS_MODULE);
    for (int round = 0; round < 2; round++) {
        void *plugin = dlopen("./libplugin.so", RTLD_NOW);
        hold = dlsym(plugin, "hold");
        modules[1] = ((struct module (*)(void))dlsym(plugin, "module"))();
        if (round) list(modules[1]);
        in_threads();
        hold = 0, modules[1] = (struct module){0};
        dlclose(plugin);
        assert(!dlopen("./libplugin.so", RTLD_NOW | RTLD_NOLOAD));
        in_threads();
    }
}
END
link main.o other.o -L. -lshared -Wl,--"$collect" -shared-libgcc

# The sizes of the variables, in input order.
case $collect in
    gc-sections) prints "$word 3 2 end"$'\n'"$((2 * word)) 4 end" run ;;
    no-gc-sections) prints "$word 77 3 2 end"$'\n'"$((2 * word)) 4 99 end" run ;;
esac
lacks _emutls_vars exports libplugin.so
