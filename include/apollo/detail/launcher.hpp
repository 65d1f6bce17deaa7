// Where forall hands over to generated code.
#pragma once

#include <apollo/detail/context.hpp>
#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/residency.hpp>
#include <apollo/policies.hpp>

#include <type_traits>

namespace apollo::detail {

/// As auto_exec, but each thread runs a copy of the body, and the loop means
/// the host's data even where the application has mapped it.
struct raja_parallel_exec {};
/// Also, its schedule promises that one thread runs certain iterations in
/// order.
struct raja_scheduled_exec {};

template <class Policy, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<Policy, Choices> || ...);

template <class Policy>
inline constexpr bool is_rajas =
    is_one_of<Policy, raja_parallel_exec, raja_scheduled_exec>;

template <class Policy> constexpr void check_policy() {
  static_assert(is_one_of<Policy, cpu_serial_exec, simd_exec, cpu_parallel_exec,
                          gpu_parallel_exec, auto_exec>,
                "the policy must be cpu_serial_exec, simd_exec, "
                "cpu_parallel_exec, gpu_parallel_exec or auto_exec");
}

/// Runs a loop that has no plan. The compiler appends a specialisation for
/// `<Kernel, void>`, which wins because forall is instantiated only at the end
/// of the file.
template <class Kernel, class = void> struct Launcher {
  static constexpr bool has_plan = false;

  static void run(typename Kernel::Space space, typename Kernel::Body &body) {
    if constexpr (in_device_code()) {
      run_over<Serial<>>(space, body);
    } else {
      const UnplannedLoop unplanned;
      if constexpr (is_one_of<typename Kernel::Policy, cpu_serial_exec,
                              simd_exec>)
        run_over<Serial<>>(space, body);
      else
        run_over<Threads>(space, body);
    }
  }
};

} // namespace apollo::detail
