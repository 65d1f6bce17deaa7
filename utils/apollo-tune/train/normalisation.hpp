// Takes out of the times what says nothing about variants.
#pragma once

#include "train/dataset.hpp"

namespace apollo::tune {

/// Sets each cell's size, and scales each time to that size and to a run of the
/// usual speed. Otherwise the variant that drew the smaller launches of a
/// class, or more of a quiet run, would win. A cold first launch takes the
/// time of the second.
void normalise_times(const SampleTable &table, Kernel &kernel);

} // namespace apollo::tune
