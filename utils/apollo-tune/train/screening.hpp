// Finds a feature's most promising question, fast and without proof.
#pragma once

#include "train/costs.hpp"
#include "train/question.hpp"

#include <optional>
#include <vector>

namespace apollo::tune {

/// A part of one situation of a kernel, which a question might divide.
struct Region {
  const SampleTable *table;
  const Kernel *kernel;
  /// By Kernel::cells: one launch's share of the situation's weight.
  const std::vector<double> *launch_weights;
  Timings timings;
  Costs costs; ///< For just the cells of `timings`.
};

/// A question must save this share of a situation's weighted cost.
inline constexpr double least_gain = 0.005;

/// Each sample times one variant, perhaps under values that never recur. So
/// samples are pooled into bins of the feature, and compared by how far each
/// lies from the usual time of its own cell and variant.
std::optional<Question> screen_feature(const Region &region,
                                       const runtime::FeatureColumn &column);

} // namespace apollo::tune
