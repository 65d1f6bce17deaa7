// What was or would be chosen for a kernel's launches, and what that saves.
#pragma once

#include "report/findings.hpp"
#include "store/loaded_model.hpp"
#include "train/dataset.hpp"

namespace apollo::tune {

/// Above zero. Overwrites `nanoseconds`, which has some.
double typical_seconds(std::vector<double> &nanoseconds);

/// Sets `tuned` and `predicted` from the timings of one situation. With no
/// `tree`, the prediction is the default variant.
void find_choices(const SampleTable &table, const Kernel &kernel,
                  const Timings &timings, const runtime::Decider *tree,
                  KernelFindings &findings);

} // namespace apollo::tune
