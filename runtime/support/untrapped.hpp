#pragma once

#include "support/quiet_arithmetic.hpp"

#include <apollo/detail/float_environment.hpp>

#include <optional>

namespace apollo::runtime {

/// Keeps the runtime's own arithmetic from setting off the application's
/// floating-point traps. It costs next to nothing where there are none.
class Untrapped {
public:
  Untrapped() {
    if (!detail::has_default_float_environment())
      quiet.emplace();
  }

private:
  std::optional<QuietArithmetic> quiet;
};

} // namespace apollo::runtime
