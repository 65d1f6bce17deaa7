#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>

namespace apollo::runtime {

using FeatureValue = std::variant<double, std::string>;
/// By name. A feature that is not set is absent.
using Features = std::map<std::string, FeatureValue, std::less<>>;

} // namespace apollo::runtime
