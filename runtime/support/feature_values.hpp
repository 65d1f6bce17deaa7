#pragma once

#include <functional>
#include <limits>
#include <map>
#include <string>
#include <variant>

namespace apollo::runtime {

using FeatureValue = std::variant<double, std::string>;
/// By name. A feature that is not set is absent.
using Features = std::map<std::string, FeatureValue, std::less<>>;

/// Missing, unless one member is set.
struct FeatureView {
  double number = std::numeric_limits<double>::quiet_NaN();
  const char *text = nullptr; ///< As storable_text() gives it.
};

} // namespace apollo::runtime
