// Under APOLLO_CHECK: which kernel each thread is launching, and where the
// launches of each kernel ran.
#pragma once

#include "check/common/interface.hpp"
#include "kernel/launch_observer.hpp"

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace apollo::runtime {

struct CheckedKernel {
  std::string name;
  /// False if its policy keeps it on the host.
  bool is_for_device = false;
  /// Why it has no offload variant. Empty if it has one.
  std::string refusal;
  std::atomic<std::uint64_t> attempts{0};
  std::atomic<std::uint64_t> device_launches{0};
  std::atomic<std::uint64_t> all_launches{0};
};

/// Null outside of a launch.
const CheckedKernel *launching_kernel();

std::unique_ptr<LaunchObserver> count_launch(detail::Kernel &kernel,
                                             const Launch &launch,
                                             const Variant &variant);

const strict::Attachment &attach_strict_device(strict::Attach &attach);

/// In the order of their first launches.
std::vector<const CheckedKernel *> checked_kernels();

} // namespace apollo::runtime
