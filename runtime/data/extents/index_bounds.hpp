#pragma once

#include "data/launch_data.hpp"
#include "footprint/interval.hpp"

namespace apollo::runtime {

/// The lowest and highest index of a launch. It may have to read the list.
Interval bounds_of(const Launch &launch);

} // namespace apollo::runtime
