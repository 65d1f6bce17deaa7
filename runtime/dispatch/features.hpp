// The values given to apollo::set_feature.
#pragma once

#include "support/feature_values.hpp"

namespace apollo::runtime {

Features application_features();

} // namespace apollo::runtime
