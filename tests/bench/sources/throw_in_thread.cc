#include <iostream>
#include <regex>
#include <thread>

int main() {
  std::thread([] {
    try {
      std::regex("(");
    } catch (std::regex_error &) {
      std::cout << "caught\n";
    }
  }).join();
}
