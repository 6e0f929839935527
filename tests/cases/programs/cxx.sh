# Streams, templates, virtual calls, run-time types, threads and exceptions of libstdc++ work.
# @for compiler: gcc clang
# @for kind: static pie
compile main.cc <<'EOF'
#include <iostream>
#include <thread>
struct Shape { virtual ~Shape() {} };
struct Square : Shape { std::string name = "square"; };
int main() {
    Shape *shape = new Square;
    std::thread([&] {
        try { std::stoi("none"); } catch (const std::invalid_argument &) {
            std::cout << dynamic_cast<Square &>(*shape).name << std::endl;
        }
    }).join();
}
EOF
link_cxx main.o -pthread
prints square run
link_cxx main.o -pthread -static-libstdc++ -static-libgcc -Wl,--gc-sections
prints square run
