// Finds a feature on which an alternative's cost depends.
#pragma once

#include "support/feature_values.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace apollo::runtime {

/// The application's features, each always at the same position. Equal texts
/// have the same address, for ever.
using FeatureViews = std::vector<FeatureView>;

/// Is the feature this text, or if there is none, at most this number?
struct Split {
  std::size_t feature;
  FeatureView value;

  bool holds(const FeatureViews &features) const;
};

/// The latest runs of one alternative.
class SplitFinder {
public:
  /// Now and then looks for a split that tells cheap runs from costly ones.
  /// One whose answer changes only rarely is not returned: that is drift.
  std::optional<Split> add(unsigned size_class, double seconds_per_item,
                           const FeatureViews &features);

private:
  struct Run {
    unsigned size_class;
    double log_cost;
    FeatureViews features;
  };

  std::vector<double> residuals() const;
  std::vector<Split> splits() const;
  double share_explained(const Split &split,
                         const std::vector<double> &residuals) const;

  std::vector<Run> runs; ///< The oldest first.
  std::size_t added = 0;
  std::size_t look_at = 0; ///< Runs up to this one are left out, to save time.
};

} // namespace apollo::runtime
