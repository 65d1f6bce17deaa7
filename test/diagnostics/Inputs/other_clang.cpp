// Loads a plugin as Clang does, and has nothing of Clang but its version.
#include <dlfcn.h>

#include <cstdlib>
#include <string>

namespace clang {
std::string getClangFullVersion() { return std::getenv("VERSION"); }
} // namespace clang

int main(int, char **argv) {
  return dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL) != nullptr ? 0 : 2;
}
