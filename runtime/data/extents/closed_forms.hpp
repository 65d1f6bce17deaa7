// Evaluates a kernel's description for one launch.
#pragma once

#include "data/launch_data.hpp"

namespace apollo::runtime {

/// Leaves out the accesses that have no closed form.
LaunchData evaluate_launch(const Description &description,
                           const Launch &launch);

} // namespace apollo::runtime
