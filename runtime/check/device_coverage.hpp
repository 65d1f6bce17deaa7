// Under APOLLO_CHECK=1: which kernel each thread is launching, where the
// launches of each kernel ran, and the summary of that.
#pragma once

#include "check/common/interface.hpp"
#include "kernel/launch_observer.hpp"

namespace apollo::runtime {

/// Its name, which stays valid. Null outside of a launch.
const char *launching_kernel();

std::unique_ptr<LaunchObserver> count_launch(detail::Kernel &kernel,
                                             const Launch &launch,
                                             const Variant &variant);

/// At exit, it says what was checked and what was not. A program that would
/// have succeeded with nothing checked then fails instead.
void attach_strict_device(strict::Attach &attach);

} // namespace apollo::runtime
