// The values given to apollo::set_feature.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>

namespace apollo::runtime {

using FeatureValue = std::variant<double, std::string>;
using Features = std::map<std::string, FeatureValue, std::less<>>;

Features application_features();

} // namespace apollo::runtime
