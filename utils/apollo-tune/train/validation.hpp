// Checks a split on samples that did not suggest it.
#pragma once

#include "train/screening.hpp"

#include <cstddef>
#include <optional>

namespace apollo::tune {

struct ValidatedSplit {
  Split split;
  double gain = 0;
  /// It pays in Region::costs from `first` up to `last`.
  std::size_t first = 0;
  std::size_t last = 0;
};

/// Halves the samples of each cell, variant and branch: by run where there are
/// several, or else into early and late. The choices made on each half must
/// pay on the other, beyond noise, and beyond what the test costs a launch. So
/// a burst of load on the machine is not taken for an effect of `timestep`.
std::optional<ValidatedSplit> validate(const Region &region,
                                       const Split &split);

} // namespace apollo::tune
