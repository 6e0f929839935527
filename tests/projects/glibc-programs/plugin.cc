// Opened by the programs beside it. It has a constructor, thread-local storage and exceptions.
#include <stdexcept>
#include <string>

static const std::string message = std::to_string(42);
static thread_local int calls = 100;

extern "C" int count_calls() { return ++calls; }
extern "C" void throw_message() { throw std::runtime_error(message); }
