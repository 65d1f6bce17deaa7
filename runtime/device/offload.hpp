#pragma once

#include "device/launch_data.hpp"

#include <apollo/detail/device_launch.hpp>

namespace apollo::runtime {

using OffloadVariant = void (*)(const detail::DeviceLaunch &);

/// Stages the data, runs the variant and copies the results back. If it throws
/// OffloadFailure, no iteration has run and no data has changed.
void offload(OffloadVariant variant, const Launch &launch,
             const LaunchData &data);

} // namespace apollo::runtime
