// The hook through which APOLLO_CHECK watches launches.
#pragma once

#include "footprint/layout.hpp"
#include "support/variant.hpp"

#include <apollo/detail/kernel.hpp>

#include <memory>

namespace apollo::runtime {

/// Lives from before one launch until after it.
class LaunchObserver {
public:
  virtual ~LaunchObserver() = default;
  virtual void note_device_launch() {}
};

/// Set before `main`, if at all. It returns null to pass over a launch.
inline std::unique_ptr<LaunchObserver> (*observe_launch)(
    detail::Kernel &kernel, const Launch &launch, const Variant &variant);

/// An observer that sets this hears of the launch on the device, and is found
/// here by whichever thread makes it.
inline thread_local LaunchObserver *device_observer = nullptr;

} // namespace apollo::runtime
