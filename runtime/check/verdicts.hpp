// The two ways in which a check ends a program.
#pragma once

#include "check/interface.hpp"
#include "support/messages.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace apollo::runtime {

/// For when going on would look like a check, and be none.
[[noreturn]] inline void refuse_to_check(const std::string &reason) {
  fail("cannot check this program: " + reason);
}

[[noreturn]] inline void report_violation(const std::string &message) {
  std::fprintf(stderr, "apollo: error: %s\n", message.c_str());
  std::fflush(nullptr);
  std::_Exit(strict::violation_status);
}

} // namespace apollo::runtime
