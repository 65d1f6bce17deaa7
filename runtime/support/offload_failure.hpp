#pragma once

#include "support/messages.hpp"

#include <stdexcept>

namespace apollo::runtime {

/// Why a launch cannot run on the device. None of it has.
struct OffloadFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The kernel has no device to run on, at this launch or any later one.
struct NoDevice : OffloadFailure {
  using OffloadFailure::OffloadFailure;
};

/// The tuner chose the device, but the program could tell from its results.
struct NotInvisible : OffloadFailure {
  using OffloadFailure::OffloadFailure;
};

/// The device failed after the kernel had started, so any part of it may have
/// run.
struct KernelFailure : NoDevice {
  using NoDevice::NoDevice;
};

[[noreturn]] inline void fail_with_results_lost(const std::exception &error) {
  fail(std::string("the results of a kernel are lost: ") + error.what());
}

} // namespace apollo::runtime
