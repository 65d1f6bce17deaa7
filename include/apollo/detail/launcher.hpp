// Where a front end hands a loop over to generated code.
#pragma once

#include <apollo/detail/context.hpp>
#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/policy_traits.hpp>
#include <apollo/detail/residency.hpp>

namespace apollo::detail {

/// Runs a loop that has no plan. The compiler appends a specialisation for
/// `<Kernel, void>`, which wins because forall is instantiated only at the end
/// of the file.
template <class Kernel, class = void> struct Launcher {
  static constexpr bool has_plan = false;
  /// What a front end's compiler tells its headers about the kernel.
  static constexpr unsigned findings = 0;
  /// For a LoopTimer.
  static constexpr std::uint64_t timer = 0;

  /// For a launch that its own library runs. Keeps what that may touch on the
  /// host, until end_unplanned_loop gets the result.
  static void *fetch_data(const Segment & /*segment*/,
                          typename Kernel::Body & /*body*/) {
    return begin_unplanned_loop();
  }

  static void run(typename Kernel::Space space, typename Kernel::Body &body) {
    if constexpr (in_device_code()) {
      run_over<Serial<>>(space, body);
    } else {
      const UnplannedLoop unplanned;
      if constexpr (is_threaded_policy<typename Kernel::Policy>)
        run_over<Threads>(space, body);
      else
        run_over<Serial<>>(space, body);
    }
  }
};

} // namespace apollo::detail
