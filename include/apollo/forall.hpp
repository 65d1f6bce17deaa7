#pragma once

#include <apollo/detail/launcher.hpp>
#include <apollo/policies.hpp>
#include <apollo/segments.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <utility>

#ifdef __clang__
// Generated code is appended to the file and can include nothing itself.
#include <apollo/detail/planned.hpp>

#include <cmath>
#endif

namespace apollo {
namespace detail {

template <class Policy, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<Policy, Choices> || ...);

template <class Policy> constexpr void check_policy() {
  static_assert(is_one_of<Policy, cpu_serial_exec, simd_exec, cpu_parallel_exec,
                          gpu_parallel_exec, auto_exec>,
                "the policy must be cpu_serial_exec, simd_exec, "
                "cpu_parallel_exec, gpu_parallel_exec or auto_exec");
}

template <class Index> constexpr void check_index() {
  static_assert(std::is_integral_v<Index> && !std::is_same_v<Index, bool> &&
                    sizeof(Index) <= 8,
                "the bounds of a forall must be integers of at most 64 bits");
}

inline void reject([[maybe_unused]] const char *message) {
  if (in_device_code() || is_analysed())
    __builtin_trap();
  if constexpr (!in_device_code()) {
    std::fprintf(stderr, "apollo: error: %s\n", message);
    std::abort();
  }
}

template <class Integer> constexpr bool is_negative(Integer bound) {
  if constexpr (std::is_signed_v<Integer>)
    return bound < 0;
  else
    return false;
}

/// A conversion would turn a negative bound into a huge one.
template <class Index, class Begin, class End>
Range<Index> range_of(Begin begin, End end) {
  check_index<Index>();
  if constexpr (std::is_unsigned_v<Index>) {
    const Range<Index> wrapped{static_cast<Index>(begin),
                               static_cast<Index>(end)};
    if (detail::is_negative(begin) &&
        (!detail::is_negative(end) || wrapped.begin < wrapped.end))
      reject("a forall starts at a negative index, but another of its bounds "
             "is unsigned; cast that bound to a signed type");
    return detail::is_negative(end) ? Range<Index>{0, 0} : wrapped;
  } else {
    return {static_cast<Index>(begin), static_cast<Index>(end)};
  }
}

/// The compiler recognises this header by this function's name.
template <class Policy, int Rank, class Index, class Body>
void forall_in_box(Range<Index> xs, Range<Index> ys, Range<Index> zs,
                   Body &&body) {
  check_policy<Policy>();
  if (xs.begin >= xs.end || ys.begin >= ys.end || zs.begin >= zs.end)
    return;
  Box<Index> box{0, 0, xs.begin, ys.begin, zs.begin};
  std::int64_t cells = 0;
  if (__builtin_sub_overflow(xs.end, xs.begin, &box.width) ||
      __builtin_sub_overflow(ys.end, ys.begin, &box.height) ||
      __builtin_sub_overflow(zs.end, zs.begin, &cells) ||
      __builtin_mul_overflow(cells, box.width, &cells) ||
      __builtin_mul_overflow(cells, box.height, &cells))
    return reject("a forall's box has 2^63 cells or more");

  // Inside the closure, a temporary's captures can stay in registers.
  using Callable = std::remove_reference_t<Body>;
  using Held = std::conditional_t<
      std::is_function_v<Callable>, Callable *,
      std::conditional_t<std::is_move_constructible_v<Body>, Body, Body &&>>;
  using Cells = Boxed<Held, Index, Rank>;
  Cells boxed{std::forward<Body>(body), box};
  Launcher<Loop<Policy, std::int64_t, Cells>>::run({0, cells}, boxed);
}

} // namespace detail

/// Calls `body(i)` once for each `i` in `[begin, end)`, as `Policy` says.
template <class Policy, class Begin, class End, class Body>
void forall(Begin begin, End end, Body &&body) {
  using Index = std::common_type_t<Begin, End>;
  using Callable = std::remove_reference_t<Body>;
  detail::check_policy<Policy>();

  const auto range = detail::range_of<Index>(begin, end);
  if constexpr (std::is_function_v<Callable>)
    forall<Policy>(range.begin, range.end, &body);
  else if (range.begin < range.end)
    detail::Launcher<detail::Loop<Policy, Index, Callable>>::run(range, body);
}

/// Calls `body(x, y)` once for each cell of a box. `x` varies fastest.
template <class Policy, class X0, class X1, class Y0, class Y1, class Body>
void forall(X0 x_begin, X1 x_end, Y0 y_begin, Y1 y_end, Body &&body) {
  using Index = std::common_type_t<X0, X1, Y0, Y1>;
  detail::forall_in_box<Policy, 2, Index>(
      detail::range_of<Index>(x_begin, x_end),
      detail::range_of<Index>(y_begin, y_end), {0, 1},
      std::forward<Body>(body));
}

/// Calls `body(x, y, z)` once for each cell of a box. `x` varies fastest.
template <class Policy, class X0, class X1, class Y0, class Y1, class Z0,
          class Z1, class Body>
void forall(X0 x_begin, X1 x_end, Y0 y_begin, Y1 y_end, Z0 z_begin, Z1 z_end,
            Body &&body) {
  using Index = std::common_type_t<X0, X1, Y0, Y1, Z0, Z1>;
  detail::forall_in_box<Policy, 3, Index>(
      detail::range_of<Index>(x_begin, x_end),
      detail::range_of<Index>(y_begin, y_end),
      detail::range_of<Index>(z_begin, z_end), std::forward<Body>(body));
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
        Launcher::run({segment}, body);
    }
  } else if (indices.size() != 0) {
    Launcher::run(Indices::Space::from(view_of(indices)), body);
  }
}

} // namespace apollo
