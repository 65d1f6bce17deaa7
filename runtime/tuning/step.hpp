#pragma once

#include <cstddef>
#include <cstdint>

namespace apollo::runtime {

/// What to run now.
struct Step {
  std::size_t alternative = 0;
  /// How many runs, this one first, may take it without asking again. At zero,
  /// this one is to be measured and recorded.
  std::uint32_t unmeasured = 0;
};

} // namespace apollo::runtime
