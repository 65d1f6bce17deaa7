// A canonical loop as a range of positions.
#pragma once

#include <apollo/openmp.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace apollo::detail::openmp {

template <class T>
inline constexpr bool is_integer =
    std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class Loop, class = void>
inline constexpr bool is_random_access = false;
template <class Loop>
inline constexpr bool is_random_access<
    Loop,
    std::enable_if_t<
        !std::is_arithmetic_v<typename Loop::Counter> &&
            !std::is_enum_v<typename Loop::Counter> &&
            is_integer<decltype(std::declval<const Loop &>().bound -
                                std::declval<const Loop &>().first)>,
        decltype(static_cast<void>(std::declval<typename Loop::Counter &>() +=
                                   std::ptrdiff_t()))>> = true;

template <class Loop>
inline constexpr bool is_countable =
    is_random_access<Loop> ||
    (is_integer<typename Loop::Counter> && sizeof(typename Loop::Bound) <= 8 &&
     (std::is_arithmetic_v<typename Loop::Bound> ||
      std::is_enum_v<typename Loop::Bound>));

/// Its counter can be the position itself, which is best for the optimiser.
template <class Loop>
inline constexpr bool is_range =
    is_integer<typename Loop::Counter> &&
    sizeof(typename Loop::Counter) >= sizeof(int) &&
    std::is_same_v<typename Loop::Step, omp::Step<1>>;

/// An `int` must be computed as one, or it might wrap for all that LLVM knows.
template <class Loop>
using PositionOf = std::conditional_t<
    is_range<Loop>, typename Loop::Counter,
    std::conditional_t<std::is_same_v<typename Loop::Counter, int>, int,
                       std::int64_t>>;

struct Count {
  std::uint64_t trips = 0;
  /// If not, OpenMP does not specify the count, or a position would overflow.
  bool is_regular = true;
};

/// Of a loop whose test passes, and whose bound is `distance` ahead.
template <class Loop>
Count count_steps(const Loop &loop, std::uint64_t distance) {
  const long long step = Loop::is_up ? loop.step : -loop.step;
  if (step <= 0 || distance < Loop::is_strict)
    return {0, false};
  const auto size = static_cast<std::uint64_t>(step);
  constexpr auto most = static_cast<std::uint64_t>(
      (std::numeric_limits<PositionOf<Loop>>::max)());
  return {((distance - Loop::is_strict) / size) + 1,
          distance < most && size < most - distance && distance >> 62U == 0};
}

template <class Loop> Count count_integers(const Loop &loop) {
  using Counter = typename Loop::Counter;
  // The type in which the loop's own test compares them.
  using Common = decltype(loop.first + loop.bound);
  const auto first = static_cast<Common>(loop.first);
  const auto bound = static_cast<Common>(loop.bound);
  const Common low = Loop::is_up ? first : bound;
  const Common high = Loop::is_up ? bound : first;
  if (!(Loop::is_strict ? low < high : low <= high))
    return {};
  if constexpr (std::is_floating_point_v<Common>) {
    constexpr auto exact =
        static_cast<Common>(1ULL << std::numeric_limits<Common>::digits);
    constexpr auto most =
        static_cast<Common>((std::numeric_limits<Counter>::max)());
    const Common distance = high - low;
    Count count = openmp::count_steps(
        loop, distance < 0x1p62 ? static_cast<std::uint64_t>(distance) : 0);
    count.is_regular &=
        low > -exact && high < exact && high < most &&
        static_cast<Common>(static_cast<Counter>(bound)) == bound;
    return count;
  } else {
    Count count =
        openmp::count_steps(loop, static_cast<std::uint64_t>(high) -
                                      static_cast<std::uint64_t>(low));
    const auto own_bound = static_cast<Counter>(bound);
    count.is_regular &=
        static_cast<Common>(own_bound) == bound &&
        (Loop::is_up ? loop.first <= own_bound : own_bound <= loop.first) &&
        (Loop::is_strict || !Loop::is_up ||
         own_bound != (std::numeric_limits<Counter>::max)());
    // Clang counts in the counter's type, so `i < v.size() - 1` is no trip at
    // all if the vector is empty.
    if (const auto trips = static_cast<Counter>(count.trips);
        !count.is_regular && sizeof(Counter) < sizeof(Common))
      count.trips = trips > 0 ? static_cast<std::uint64_t>(trips) : 0;
    return count;
  }
}

template <class Loop> Count count_of(const Loop &loop) {
  if constexpr (is_integer<typename Loop::Counter>) {
    return openmp::count_integers(loop);
  } else {
    const auto ahead = static_cast<std::int64_t>(loop.bound - loop.first);
    const std::int64_t distance = Loop::is_up ? ahead : -ahead;
    return distance < Loop::is_strict
               ? Count()
               : openmp::count_steps(loop,
                                     static_cast<std::uint64_t>(distance));
  }
}

template <class Counter, class Position>
[[gnu::always_inline]] inline Counter advanced(Counter first, Position by) {
  if constexpr (std::is_same_v<Counter, int> && std::is_same_v<Position, int>) {
    return first + by;
  } else if constexpr (is_integer<Counter>) {
    return static_cast<Counter>(first + static_cast<std::int64_t>(by));
  } else {
    first += static_cast<std::ptrdiff_t>(by);
    return first;
  }
}

template <class Loop> void leave_counter(const Loop &loop, Count count) {
  if (loop.result != nullptr)
    *loop.result = openmp::advanced(
        loop.first, static_cast<std::int64_t>(count.trips) * loop.step);
}

/// The part of a kernel's body that turns a position into one loop's counter.
template <std::size_t Number, class Loop, class Position, bool IsDirect>
struct Axis {
  Axis(const Loop &loop, Count count)
      : first(loop.first), step(loop.step),
        end(static_cast<Position>(static_cast<std::uint64_t>(begin()) +
                                  count.trips)) {}

  Position begin() const {
    if constexpr (IsDirect)
      return first;
    else
      return 0;
  }

  [[gnu::always_inline]] typename Loop::Counter at(Position position) const {
    if constexpr (IsDirect)
      return position;
    else
      return openmp::advanced(
          first,
          position * static_cast<Position>(static_cast<long long>(step)));
  }

  typename Loop::Counter first;
  typename Loop::Step step;
  Position end;
};

} // namespace apollo::detail::openmp
