// APOLLO_CHECK=results.
#pragma once

#include "kernel/launch_observer.hpp"

namespace apollo::runtime {

/// Before a launch in the sample it compares every variant with the serial
/// loop, on a copy of the data. The observer compares the launch's own results.
std::unique_ptr<LaunchObserver> check_results(detail::Kernel &kernel,
                                              const Launch &launch,
                                              const Variant &variant);

} // namespace apollo::runtime
