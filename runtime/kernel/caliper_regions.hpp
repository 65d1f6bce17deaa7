// Shows launches in the application's Caliper profiles.
#pragma once

#include "kernel/kernel_tuning.hpp"
#include "session/caliper/caliper.hpp"
#include "support/watch.hpp"

#include <atomic>
#include <optional>

namespace apollo::runtime {

/// Whether a profile is being taken. When that begins, all routes close.
inline bool notice_profiler() {
  static std::atomic<bool> was_profiling{false};
  if (!caliper::is_in_use())
    return false;
  const bool is_profiling = caliper::is_profiling();
  if (was_profiling != is_profiling) {
    was_profiling = is_profiling;
    close_routes();
  }
  return is_profiling;
}

class ProfiledLaunch {
public:
  ProfiledLaunch(const KernelTuning &kernel, const Variant &variant) {
    if (caliper::is_in_use() && caliper::is_profiling())
      region.emplace(kernel.label.c_str(), variant.name().c_str());
  }

private:
  std::optional<caliper::Region> region;
};

} // namespace apollo::runtime
