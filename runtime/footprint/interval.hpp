// Interval arithmetic for footprints. A result holds every value that the
// operands allow, and is a single value when they are.
#pragma once

#include "footprint/description.hpp"

#include <algorithm>

namespace apollo::runtime {

/// Both ends are included. Conditions are 0, 1 or both.
struct Interval {
  Wide low;
  Wide high;

  static constexpr Interval point(Wide value) { return {value, value}; }
  /// Also what an overflow gives.
  static constexpr Interval everything() {
    constexpr Wide half = Wide{1} << 126U;
    return {-half - half, half - 1 + half};
  }

  bool is_empty() const { return low > high; }
  bool is_point() const { return low == high; }
  bool operator==(const Interval &other) const {
    return low == other.low && high == other.high;
  }
};

inline Interval intersect(Interval one, Interval other) {
  return {std::max(one.low, other.low), std::min(one.high, other.high)};
}

inline Interval hull(Interval one, Interval other) {
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

/// For any `op` that has operands, other than a counter.
Interval apply(Op op, Interval first, Interval second, Interval third);

inline bool is_wrap(Op op) {
  return op == Op::wrap_signed || op == Op::wrap_unsigned;
}

/// Whether some value does not fit the bits.
inline bool changes_by_wrapping(Op wrap, Interval value, Interval bits) {
  return !(apply(wrap, value, bits, {}) == value);
}

/// Holds all the `dividends` whose quotient, or remainder, is among `results`.
/// Those must be results that the operands allow.
Interval dividends_giving(Op op, Interval results, Interval dividends,
                          Interval divisor);

} // namespace apollo::runtime
