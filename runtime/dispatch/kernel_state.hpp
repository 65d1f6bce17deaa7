// What the runtime holds for one file's copy of a kernel.
#pragma once

#include "dispatch/learning.hpp"
#include "launch/extent_cache.hpp"
#include "sections/description.hpp"

#include <apollo/detail/kernel.hpp>

#include <atomic>
#include <vector>

namespace apollo::runtime {

class KernelState {
public:
  /// Registers the kernel at its first launch.
  static KernelState &of(detail::Kernel &kernel);

  KernelState(Learning &learning, Description description, const char *refusal)
      : learning(learning), description(std::move(description)),
        refusal(refusal) {}

  Learning &learning;
  const Description description;
  /// Why it has no offload variant, or else no inspector. May be null.
  const char *const refusal;
  ExtentCache extents;
  std::atomic<bool> has_looked_for_cuda_memory{false};
};

/// In the order of their first launches.
std::vector<Learning *> launched_kernels();

} // namespace apollo::runtime
