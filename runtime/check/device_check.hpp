// APOLLO_CHECK=1, which runs kernels on the strict device.
#pragma once

#include "check/common/interface.hpp"
#include "data/residency/array_observer.hpp"

namespace apollo::runtime {

/// At exit, it says what was checked and what was not. A program that would
/// have succeeded with nothing checked then fails instead.
void start_device_check();

/// For a constructor of libapollo. Where the strict device cannot work, it ends
/// the program and says why.
strict::Attach &load_strict_device();

/// Its name, which stays valid. Null outside of a launch.
const char *launching_kernel();

/// The observer ends the program if it finds a fault.
std::unique_ptr<ArrayObserver> check_resident(ByteRange bytes,
                                              const BySide<RangeTree> &stale);

} // namespace apollo::runtime
