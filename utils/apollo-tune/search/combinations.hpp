#pragma once

#include "search/specification.hpp"

namespace apollo::tune {

struct SpaceLimits {
  std::size_t combinations = 1'000'000;
  /// How many values may be tried against the constraints.
  std::size_t trials = 200'000'000;
};

/// Those that meet the constraints. Throws a StoreError if there are none or
/// too many, and stores none before it knows.
runtime::Space list_combinations(const Specification &specification,
                                 SpaceLimits limits = {});

} // namespace apollo::tune
