// Averages that withstand interrupts and cold launches.
#pragma once

#include "tuning/statistics.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace apollo::tune {

using runtime::lower_median;

struct Estimate {
  double nanoseconds = std::numeric_limits<double>::infinity();
  double error = 0; ///< The standard error, relative.
  std::size_t samples = 0;

  bool is_known() const { return std::isfinite(nanoseconds); }
};

/// The mean of the middle three fifths. Times above thrice the median are left
/// out first, unless they are clearly more than a fifth: then they are how the
/// variant behaves.
Estimate typical_time(std::vector<double> times);

} // namespace apollo::tune
