// From samples to findings.
#pragma once

#include "report/findings.hpp"
#include "train/dataset.hpp"

#include <optional>

namespace apollo::tune {

/// Without a model, fits a tree to each kernel. Shows progress.
Findings analyse(const Dataset &dataset, std::optional<runtime::Model> model);

// Its second stage, in choices.cpp.

/// Above zero. `nanoseconds` has some.
double typical_seconds(std::vector<double> nanoseconds);

/// Sets `choices` from the timings of one kind of launch, and adds them to
/// `totals`. If `findings` has no tree, the prediction is the default variant.
void find_choices(const SampleTable &table, const Kernel &kernel,
                  Group<const Timing> timings, KernelFindings &findings,
                  std::map<ChoiceKind, Choices> &totals);

} // namespace apollo::tune
