#pragma once

#include "data/launch_data.hpp"

namespace apollo::runtime {

/// Whether no index comes twice, and what the launch writes through one pointer
/// it reaches through no other. All of its accesses have closed forms.
bool writes_lie_apart(const Description &description, const Launch &launch);

} // namespace apollo::runtime
