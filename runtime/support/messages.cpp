#include "support/messages.hpp"

#include <cstdio>

namespace apollo::runtime {

void warn(const std::string &message) {
  std::fprintf(stderr, "apollo: warning: %s\n", message.c_str());
}

void fail(const std::string &message, int status) {
  std::fprintf(stderr, "apollo: error: %s\n", message.c_str());
  // Exit handlers would tear down OpenMP under threads that still use it.
  std::fflush(nullptr);
  std::_Exit(status);
}

} // namespace apollo::runtime
