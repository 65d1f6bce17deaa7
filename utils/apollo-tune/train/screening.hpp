// Finds a feature's most promising split, fast and without validation.
#pragma once

#include "train/binning.hpp"
#include "train/costs.hpp"

#include <optional>
#include <vector>

namespace apollo::tune {

/// A part of one kind of launch of a kernel, which a split might divide.
struct Region {
  const SampleTable *table;
  const Kernel *kernel;
  /// By Kernel::cells: one launch's share of the weight of its kind.
  const std::vector<double> *launch_weights;
  Timings timings;
  Costs costs; ///< For just the cells of `timings`.

  /// The samples that go one way.
  Region branch(const Split &split, bool is_yes) const;
};

/// A split must save this share of the weighted cost of a kind of launch.
inline constexpr double least_gain = 0.005;

/// Each sample times one variant, perhaps under values that never recur. So
/// samples are pooled into bins of the feature, and compared by how far each
/// lies from the usual time of its own cell and variant.
std::optional<Split> screen_feature(const Region &region,
                                    const runtime::FeatureColumn &column);

} // namespace apollo::tune
