#pragma once

#include <apollo/detail/launcher.hpp>
#include <apollo/policies.hpp>
#include <apollo/segments.hpp>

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
  detail::check_policy<Policy>();
  static_assert(std::is_integral_v<Index> && !std::is_same_v<Index, bool> &&
                    sizeof(Index) <= 8,
                "the bounds of a forall must be integers of at most 64 bits");

  const auto first = static_cast<Index>(begin);
  const auto last = static_cast<Index>(end);
  if constexpr (std::is_function_v<Callable>)
    forall<Policy>(first, last, &body);
  else if (first < last)
    detail::Launcher<detail::Loop<Policy, Index, Callable>>::run({first, last},
                                                                 body);
}

/// Calls `body(i)` once for each index of a segment or an index set.
template <class Policy, class Indices, class Body>
void forall(const Indices &indices, Body &&body) {
  using Callable = std::remove_reference_t<Body>;
  using Launcher = detail::Launcher<detail::Loop<Policy, Indices, Callable>>;
  constexpr bool is_set = std::is_base_of_v<IndexSet, Indices>;
  detail::check_policy<Policy>();
  static_assert(is_set || std::is_base_of_v<detail::SegmentBase, Indices>,
                "a forall takes two bounds, a RangeSegment, a "
                "RangeStrideSegment, a ListSegment or an IndexSet");

  if constexpr (std::is_function_v<Callable>) {
    forall<Policy>(indices, &body);
  } else if constexpr (is_set) {
    for (const detail::SegmentBase &part : parts_of(indices)) {
      detail::Segment segment = view_of(part);
      segment.num_segments = indices.num_segments();
      if (part.size() != 0)
        Launcher::run(segment, body);
    }
  } else if (indices.size() != 0) {
    Launcher::run(Indices::Space::from(view_of(indices)), body);
  }
}

} // namespace apollo
