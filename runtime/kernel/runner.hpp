// Runs one launch in a given variant, and falls back where that is allowed.
#pragma once

#include "data/launch_data.hpp"
#include "data/residency/residency.hpp"
#include "kernel/kernel_state.hpp"
#include "profile/thread_profile.hpp"

#include <optional>
#include <string>

namespace apollo::runtime {

class Runner {
public:
  Runner(detail::Kernel &kernel, const Launch &launch)
      : kernel(kernel), state(KernelState::of(kernel)),
        description(state.description), launch(launch) {}

  enum class Outcome : std::uint8_t { ran, fell_back, has_no_device };

  Outcome run(const Variant &variant,
              SideChoice how_chosen = SideChoice::forced);
  /// For a check, on a copy of the data. It is not counted, and throws
  /// OffloadFailure instead of falling back.
  void replay(const Variant &variant);
  /// Runs `seq`. No check sees it, as no other variant need agree.
  void run_in_order();

  /// For a launch that its own library runs.
  Residency::PinHandle pin_as_written();

  /// False if the application's mappings cannot change where it runs.
  bool heeds_mappings() const {
    return !description.is_written_for_host || kernel.offload != nullptr;
  }
  /// At a kernel's first launch. Another library may have allocated some, which
  /// then counts as mapped data.
  void look_for_cuda_memory();
  /// Whether the kernel touches data that the application mapped, and so has no
  /// choice. If it must be offloaded and cannot be, that ends the program.
  bool follows_mapped_data();
  Variant variant_for_mapped_data() const {
    return {description.is_written_for_host ? VariantKind::omp
                                            : VariantKind::offload};
  }

  /// What it touches, as far as that is known without running an inspector.
  std::vector<AccessRange> rough_accesses();

  /// If a launch and the bytes that it would copy take longer than `seconds`
  /// on the GPU, returns how long at least. Resident arrays count for nothing.
  std::optional<double> rules_out_gpu(double seconds);
  /// If the machine's GPU cannot be used at all, says why, as a launch would.
  void report_unusable_gpu();

  KernelTuning &tuning() const { return state.tuning; }

private:
  const LaunchData &closed_forms();
  /// Exact for the host. Nothing if some cannot be found.
  std::optional<IrregularExtents> extents_on_host();
  Residency::PinHandle pin_on_host();
  void run_on_host(const Variant &variant);
  Outcome run_on_device();
  void offload_somehow();
  bool offload_with(const IrregularExtents &extents);
  bool offload_as(const LaunchData &data, const IrregularExtents &extents);
  std::size_t bytes_to_copy(const LaunchData &data) const;
  void launch_nothing();
  /// Nothing unless a profile is being taken.
  std::optional<TimedLaunch> timer_for(const Variant &variant) const;
  void report_failure(const std::string &reason);

  detail::Kernel &kernel;
  KernelState &state;
  const Description &description;
  Launch launch;
  Variant on_device;
  SideChoice side_choice = SideChoice::forced;
  std::optional<LaunchData> evaluated;
  std::optional<IrregularExtents> inspected;
  bool touches_mapped_data = false;
  bool holds_residency = false;
  bool is_counted = true;
};

} // namespace apollo::runtime
