// The two ways in which a check ends a program, and wording that they share.
#pragma once

#include "check/common/interface.hpp"
#include "support/messages.hpp"

#include <string>

namespace apollo::runtime {

inline std::string counted(std::uint64_t count, const char *one,
                           const char *many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

/// For when going on would look like a check, and be none.
[[noreturn]] inline void refuse_to_check(const std::string &reason) {
  fail("cannot check this program: " + reason);
}

[[noreturn]] inline void report_violation(const std::string &message) {
  fail(message, strict::violation_status);
}

} // namespace apollo::runtime
