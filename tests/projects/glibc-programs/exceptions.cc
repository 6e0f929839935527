// Run as `exceptions ROOT PLUGIN`, on the C library that is installed under ROOT.
#include <cassert>
#include <cstdio>
#include <dlfcn.h>
#include <future>
#include <stdexcept>
#include <string>

static int destroyed;
static thread_local struct Counted {
    ~Counted() { destroyed++; }
} counted;

int main(int, char **arguments) {
    Dl_info library;
    assert(dladdr(reinterpret_cast<void *>(&puts), &library) && std::string(library.dli_fname).rfind(arguments[1], 0) == 0);
    void *plugin = dlopen(arguments[2], RTLD_NOW);
    assert(plugin);
    auto throw_message = reinterpret_cast<void (*)()>(dlsym(plugin, "throw_message"));
    try {
        std::async(std::launch::async, [&] { (void)&counted, throw_message(); }).get();
        assert(!"nothing was thrown");
    } catch (const std::runtime_error &error) {
        assert(error.what() == std::string("42"));
    }
    assert(destroyed == 1);
}
