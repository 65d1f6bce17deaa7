// What the runtime knows and learns about one kernel.
#pragma once

#include "sections/description.hpp"
#include "support/settings.hpp"
#include "tuner/size_tuner.hpp"

#include <apollo/detail/kernel.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace apollo::runtime {

/// Shared by all files that hold a copy of the same inline kernel. It points
/// into none of them, so it outlives a dlclose.
struct Learning {
  explicit Learning(const detail::Kernel &kernel);

  std::string location;
  std::string func;

  std::mutex mutex;
  SizeTuner at_top_level;
  /// Inside a parallel region the other cores are busy, so timings differ.
  SizeTuner in_parallel;

  /// Counted only for APOLLO_REPORT.
  std::array<std::atomic<std::uint64_t>, detail::variant_count> launches{};
  std::atomic<bool> has_warned{false};
};

class KernelState {
public:
  /// Registers the kernel at its first launch.
  static KernelState &of(detail::Kernel &kernel);

  Learning &learning;
  Description description;
};

/// In the order of their first launches.
std::vector<Learning *> launched_kernels();

bool has_variant(const detail::Kernel &kernel, Variant variant);

} // namespace apollo::runtime
