// Runs one launch in a given variant, and falls back where that is allowed.
#pragma once

#include "device/launch_data.hpp"
#include "dispatch/kernel_state.hpp"

#include <optional>
#include <string>

namespace apollo::runtime {

class Runner {
public:
  Runner(detail::Kernel &kernel, const Launch &launch)
      : kernel(kernel), state(KernelState::of(kernel)), launch(launch) {}

  enum class Outcome : std::uint8_t { ran, fell_back, has_no_device };

  Outcome run(Variant variant);

  /// If the kernel touches data that the application mapped, runs it on that
  /// device and returns true.
  bool follow_mapped_data();

  /// What runs when nothing is tuned or a variant is not legal.
  Variant default_variant() const {
    return kernel.omp != nullptr ? Variant::omp : Variant::seq;
  }

  Learning &learning() const { return state.learning; }

private:
  const LaunchData &data();
  Outcome run_on_device();
  void count(Variant variant) const;
  void report_failure(const std::string &reason);

  detail::Kernel &kernel;
  KernelState &state;
  Launch launch;
  std::optional<LaunchData> evaluated;
};

} // namespace apollo::runtime
