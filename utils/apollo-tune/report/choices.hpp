// What was or would be chosen for a kernel's launches, and what that saves.
#pragma once

#include "report/findings.hpp"
#include "train/dataset.hpp"

namespace apollo::tune {

/// Above zero. `nanoseconds` has some.
double typical_seconds(std::vector<double> nanoseconds);

/// Sets `tuned` and `predicted` from the timings of one kind of launch. If
/// `findings` shows no tree, the prediction is the default variant.
void find_choices(const SampleTable &table, const Kernel &kernel,
                  const Timings &timings, KernelFindings &findings);

} // namespace apollo::tune
