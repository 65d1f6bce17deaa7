// What it costs to use a GPU at all, whatever the kernel does there.
#pragma once

#include "device/device.hpp"

#include <cstddef>
#include <functional>

namespace apollo::runtime {

struct Interconnect {
  /// The least time for a launch that moves so many bytes, both ways together.
  double seconds(std::size_t bytes) const {
    return launch_seconds + (seconds_per_byte * static_cast<double>(bytes));
  }

  double launch_seconds;
  double seconds_per_byte;
};

/// Better than any machine's: what loses even so needs no GPU to be opened.
inline constexpr Interconnect fastest_interconnect{2e-6, 1 / 500e9};

/// The first call for a device measures it, with a few megabytes and some runs
/// of `launch_nothing`. Throws OffloadFailure, as that may.
Interconnect measured_interconnect(const Device &device,
                                   const std::function<void()> &launch_nothing);

} // namespace apollo::runtime
