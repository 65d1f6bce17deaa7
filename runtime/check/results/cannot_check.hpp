#pragma once

#include <stdexcept>

namespace apollo::runtime {

/// The launch goes ahead unchecked, and the summary gives this reason.
struct CannotCheck : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace apollo::runtime
