// Where forall hands over to generated code.
#pragma once

#include <apollo/detail/host_loops.hpp>
#include <apollo/policies.hpp>

#include <type_traits>

namespace apollo::detail {

template <class Policy, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<Policy, Choices> || ...);

template <class Policy>
inline constexpr bool is_policy =
    is_one_of<Policy, cpu_serial_exec, simd_exec, cpu_parallel_exec,
              gpu_parallel_exec, auto_exec>;

/// Runs a loop that has no plan. The compiler appends a specialisation for
/// `<Kernel, void>`, which wins because forall is instantiated only at the end
/// of the file.
template <class Kernel, class = void> struct Launcher {
  template <class Index, class Body>
  static void run(Index begin, Index end, Body &body) {
    if constexpr (is_one_of<typename Kernel::Policy, cpu_serial_exec,
                            simd_exec>)
      detail::run_serial<BodyUse::shared>(begin, end, body);
    else
      detail::run_threads<BodyUse::shared>(begin, end, body);
  }
};

} // namespace apollo::detail
