#pragma once

#include "tuning/search/measurements.hpp"
#include "tuning/search/space.hpp"

#include <cstddef>
#include <vector>

namespace apollo::runtime {

/// How much of the variation between costs a factor explains, from 0 to 1.
struct Share {
  /// One attribute, or several for their interaction.
  std::vector<std::size_t> attributes;
  double share;
};

/// Decides what a search measures next.
class Strategy {
public:
  virtual ~Strategy() = default;

  /// Called once each alternative of the last batch is measured or withdrawn.
  /// Returns none that is withdrawn, and none at all when it has finished.
  virtual Batch plan() = 0;
  virtual std::vector<Share> shares() const { return {}; }
};

} // namespace apollo::runtime
