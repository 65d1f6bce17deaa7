// Execution policies. All but cpu_serial_exec promise that the iterations of
// the loop are independent.
#pragma once

#include <apollo/detail/policy_traits.hpp>

namespace apollo {

/// In order, on the calling thread.
struct cpu_serial_exec {};

/// On the calling thread, in vector lanes where that is safe.
struct simd_exec {};

/// On the host's OpenMP threads.
struct cpu_parallel_exec {};

/// On the offload device, with inferred maps.
struct gpu_parallel_exec {};

/// On whichever of the above is fastest at each launch.
struct auto_exec {};

namespace detail {
template <> inline constexpr bool is_threaded_policy<cpu_parallel_exec> = true;
template <> inline constexpr bool is_threaded_policy<gpu_parallel_exec> = true;
template <> inline constexpr bool is_threaded_policy<auto_exec> = true;
template <> inline constexpr bool may_offload<gpu_parallel_exec> = true;
template <> inline constexpr bool may_offload<auto_exec> = true;
} // namespace detail

} // namespace apollo
