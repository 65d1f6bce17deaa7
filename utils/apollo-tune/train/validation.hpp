// Makes a question prove its worth.
#pragma once

#include "train/screening.hpp"

#include <cstddef>
#include <optional>

namespace apollo::tune {

struct ProvenQuestion {
  Question question;
  double gain = 0;
  /// It pays in Region::costs from `first` up to `last`.
  std::size_t first = 0;
  std::size_t last = 0;
};

/// Halves the samples of each cell, variant and answer: by run where there are
/// several, or else into early and late. The choices made on each half must
/// pay on the other, beyond noise, and beyond what asking costs a launch. So a
/// burst of load on the machine is not taken for an effect of `timestep`.
std::optional<ProvenQuestion> validate(const Region &region,
                                       const Question &question);

} // namespace apollo::tune
