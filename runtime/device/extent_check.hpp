// Runs a kernel's inspector on the device, against the extents that were
// staged. It needs none of the data on the host, and rounds as the kernel will.
#pragma once

#include "device/staging.hpp"

#include <functional>

namespace apollo::runtime {

/// `run` launches the check with the address that it is given.
bool extents_hold(const Device &device, const LaunchData &data,
                  const OpenExtents &extents, const Staging &staging,
                  const std::vector<char> &closure,
                  const std::function<void(std::uintptr_t)> &run);

} // namespace apollo::runtime
