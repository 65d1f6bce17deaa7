// Runs a kernel's inspector on the host.
#pragma once

#include "data/launch_data.hpp"

#include <optional>

namespace apollo::runtime {

/// Nothing if the kernel has no inspector, or if that cannot be trusted here.
std::optional<OpenExtents> inspect(const Description &description,
                                   const Launch &launch,
                                   const LaunchData &data);

} // namespace apollo::runtime
