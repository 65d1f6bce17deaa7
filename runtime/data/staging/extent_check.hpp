// Runs a kernel's inspector on the device, against the extents that were
// staged. It needs none of the data on the host, and rounds as the kernel will.
#pragma once

#include "data/staging/staging.hpp"

#include <functional>

namespace apollo::runtime {

/// Launches the check with that address, between those copies.
using RunCheck = std::function<void(std::uintptr_t check, const Copy &before,
                                    const Copy &after)>;

bool extents_hold(const Device &device, const LaunchData &data,
                  const IrregularExtents &extents, const Staging &staging,
                  const std::vector<char> &closure, const RunCheck &run);

} // namespace apollo::runtime
