#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <variant>

namespace apollo::runtime {

using FeatureValue = std::variant<double, std::string>;
/// By name. A feature that is not set is absent.
using Features = std::map<std::string, FeatureValue, std::less<>>;

inline constexpr double missing_number =
    std::numeric_limits<double>::quiet_NaN();

/// Missing, unless one member is set.
struct FeatureView {
  double number = missing_number;
  const char *text = nullptr; ///< As storable_text() gives it.

  bool is_set() const { return text != nullptr || !std::isnan(number); }
};

/// Valid as long as `value` is.
inline FeatureView view_of(const FeatureValue &value) {
  const auto *text = std::get_if<std::string>(&value);
  return text != nullptr ? FeatureView{missing_number, text->c_str()}
                         : FeatureView{std::get<double>(value)};
}

} // namespace apollo::runtime
