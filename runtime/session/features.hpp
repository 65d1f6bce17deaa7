// The application's features as the calling thread sees them: its own value,
// else the process's, else Caliper's attribute of that name.
#pragma once

#include "support/feature_values.hpp"
#include "tuning/feature_splits.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace apollo::runtime {

/// A feature's position in FeatureViews. Nothing if there are too many.
std::optional<std::size_t> feature_slot(std::string_view name);
const std::string &feature_name(std::size_t slot);

struct FeatureReading {
  FeatureView value;
  /// Caliper may change it without notice.
  bool is_volatile;
};
FeatureReading read_feature(std::size_t slot);
void read_features(FeatureViews &all);

/// From now on a change of this feature moves feature_version(), and makes
/// every tuned kernel ask the runtime once.
void watch_feature(std::size_t slot);
/// Never zero. Read it before the features.
std::uint32_t feature_version();

/// Without Caliper's.
Features application_features();

} // namespace apollo::runtime
