// Runs one launch in a given variant, and falls back where that is allowed.
#pragma once

#include "dispatch/kernel_state.hpp"
#include "launch/launch_data.hpp"
#include "residency/residency.hpp"

#include <optional>
#include <string>

namespace apollo::runtime {

class Runner {
public:
  Runner(detail::Kernel &kernel, const Launch &launch)
      : kernel(kernel), state(KernelState::of(kernel)),
        description(state.description), launch(launch) {}

  enum class Outcome : std::uint8_t { ran, fell_back, has_no_device };

  Outcome run(Variant variant, Choice choice = Choice::forced);

  /// If the kernel touches data that the application mapped, runs it on that
  /// device and returns true.
  bool follow_mapped_data();

  /// What it touches, as far as that is known without running an inspector.
  std::vector<Touch> rough_touches();

  /// What runs when nothing is tuned or a variant is not legal.
  Variant default_variant() const;

  Learning &learning() const { return state.learning; }

private:
  const LaunchData &closed_forms();
  /// Exact for the host. Nothing if some cannot be found.
  std::optional<OpenExtents> extents_on_host();
  Residency::PinHandle pin_on_host(Choice choice);
  void run_on_host(Variant variant, Choice choice);
  Outcome run_on_device(Choice choice);
  void offload_somehow(Choice choice);
  bool offload_with(const OpenExtents &extents, Choice choice);
  void count(Variant variant) const;
  void report_failure(const std::string &reason);

  detail::Kernel &kernel;
  KernelState &state;
  const Description &description;
  Launch launch;
  std::optional<LaunchData> evaluated;
  std::optional<OpenExtents> inspected;
  bool touches_mapped_data = false;
  bool holds_residency = false;
};

} // namespace apollo::runtime
