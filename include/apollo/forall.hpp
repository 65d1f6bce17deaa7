#pragma once

#include <apollo/detail/launcher.hpp>
#include <apollo/policies.hpp>

#include <type_traits>

#ifdef __clang__
// Generated code is appended to the file and can include nothing itself.
#include <apollo/detail/planned.hpp>
#endif

namespace apollo {

/// Calls `body(i)` once for each `i` in `[begin, end)`, as `Policy` says.
template <class Policy, class Begin, class End, class Body>
void forall(Begin begin, End end, Body &&body) {
  using Index = std::common_type_t<Begin, End>;
  using Callable = std::remove_reference_t<Body>;
  static_assert(detail::is_policy<Policy>,
                "the policy must be cpu_serial_exec, simd_exec, "
                "cpu_parallel_exec, gpu_parallel_exec or auto_exec");
  static_assert(std::is_integral_v<Index> && !std::is_same_v<Index, bool> &&
                    sizeof(Index) <= 8,
                "the bounds of a forall must be integers of at most 64 bits");

  const auto first = static_cast<Index>(begin);
  const auto last = static_cast<Index>(end);
  if constexpr (std::is_function_v<Callable>)
    forall<Policy>(first, last, &body);
  else if (first < last)
    detail::Launcher<detail::Loop<Policy, Index, Callable>>::run(first, last,
                                                                 body);
}

} // namespace apollo
