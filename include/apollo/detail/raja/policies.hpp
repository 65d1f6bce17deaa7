// The policy tags of RAJA's kernels. The compiler knows their names.
#pragma once

#include <apollo/detail/policy_traits.hpp>

namespace apollo::detail {

/// As auto_exec, but each thread runs a copy of the body, and the loop means
/// the host's data even where the application has mapped it.
struct raja_parallel_exec {};
/// Also, its schedule promises that one thread runs certain iterations in
/// order.
struct raja_scheduled_exec {};

template <> inline constexpr bool may_offload<raja_parallel_exec> = true;
template <> inline constexpr bool may_offload<raja_scheduled_exec> = true;
template <> inline constexpr bool copies_body<raja_parallel_exec> = true;
template <> inline constexpr bool copies_body<raja_scheduled_exec> = true;

} // namespace apollo::detail
