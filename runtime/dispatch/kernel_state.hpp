// What the runtime holds for one file's copy of a kernel.
#pragma once

#include "dispatch/learning.hpp"
#include "launch/extent_cache.hpp"
#include "sections/description.hpp"

#include <apollo/detail/kernel.hpp>

#include <vector>

namespace apollo::runtime {

class KernelState {
public:
  /// Registers the kernel at its first launch.
  static KernelState &of(detail::Kernel &kernel);

  KernelState(Learning &learning, Description description)
      : learning(learning), description(std::move(description)) {}

  Learning &learning;
  const Description description;
  ExtentCache extents;
};

/// In the order of their first launches.
std::vector<Learning *> launched_kernels();

} // namespace apollo::runtime
