// The driver that this machine has.
#pragma once

#include "device/cuda/driver_api.hpp"

#include <string>

namespace apollo::runtime::cuda {

/// False if there is none.
bool has_driver();
/// A call that it lacks returns an error.
const Driver &driver();

/// In the driver's words, with the number to search for.
std::string describe(Status status);
/// As in "the driver, of CUDA 12.2,".
std::string describe_driver();

/// Puts `hooks` between libomptarget and the driver. Returns what went wrong,
/// or nothing.
std::string load_shim(const Driver &hooks);

} // namespace apollo::runtime::cuda
