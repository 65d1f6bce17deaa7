// What the runtime holds for one file's copy of a kernel.
#pragma once

#include "data/extents/extent_cache.hpp"
#include "footprint/description.hpp"
#include "kernel/kernel_tuning.hpp"

#include <apollo/detail/kernel.hpp>

#include <atomic>
#include <vector>

namespace apollo::runtime {

class KernelState {
public:
  /// Registers the kernel at its first launch.
  static KernelState &of(detail::Kernel &kernel);

  KernelState(KernelTuning &tuning, Description description,
              const char *refusal)
      : tuning(tuning), description(std::move(description)), refusal(refusal) {}

  KernelTuning &tuning;
  const Description description;
  /// Why it has no offload variant, or else no inspector. May be null.
  const char *const refusal;
  ExtentCache extents;
  std::atomic<bool> has_looked_for_cuda_memory{false};
};

/// In the order of their first launches.
std::vector<KernelTuning *> launched_kernels();

} // namespace apollo::runtime
