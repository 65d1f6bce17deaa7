// MPI's predefined operations, on one pair of values.
//
// Each gives the same bits if its operands swap, also for NaNs and for zeros of
// both signs. Those that are `associative` also do in any grouping.
#pragma once

#include <cmath>
#include <complex>
#include <limits>
#include <type_traits>

namespace apollo::mpi::detail::collectives::operators {

template <class Value, class Index> struct ValueAndIndex {
  Value value;
  Index index;
};

/// Which NaN the hardware gives depends on the order of the operands.
template <class T> T canonical(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
  else
    return value;
}

template <class T> std::complex<T> canonical(std::complex<T> value) {
  return {canonical(value.real()), canonical(value.imag())};
}

/// Integers come as unsigned ones, which wrap around.
struct Sum {
  template <class T> static constexpr bool associative = std::is_integral_v<T>;
  template <class T> static T apply(T a, T b) { return canonical(T(a + b)); }
};

struct Product {
  template <class T> static constexpr bool associative = std::is_integral_v<T>;
  template <class T> static T apply(T a, T b) {
    // Narrow integers would be multiplied as ints, which overflow.
    if constexpr (std::is_integral_v<T>)
      return T(1U * a * b);
    else
      return canonical(a * b);
  }
};

struct Exact {
  template <class T> static constexpr bool associative = true;
};

/// As IEEE 754's minimum and maximum: a NaN wins, and -0.0 is below 0.0.
template <bool IsMaximum> struct Extremum : Exact {
  template <class T> static T apply(T a, T b) {
    const T plain = (IsMaximum ? a > b : a < b) ? a : b;
    if constexpr (std::is_floating_point_v<T>) {
      const T of_equals = std::signbit(a) != IsMaximum ? a : b;
      const T ordered = a == b ? of_equals : plain;
      return std::isunordered(a, b) ? std::numeric_limits<T>::quiet_NaN()
                                    : ordered;
    } else {
      return plain;
    }
  }
};

/// Of equal values, or of NaNs, the one with the lower index wins.
template <bool IsMaximum> struct ExtremumWithIndex : Exact {
  template <class Pair> static Pair apply(Pair a, Pair b) {
    const auto value = Extremum<IsMaximum>::apply(a.value, b.value);
    const auto has_it = [&](const Pair &pair) {
      return pair.value == value || std::isnan(pair.value);
    };
    if (has_it(a) && has_it(b))
      return {value, Extremum<false>::apply(a.index, b.index)};
    return {value, canonical(has_it(a) ? a.index : b.index)};
  }
};

template <class Function> struct Bitwise : Exact {
  template <class T> static T apply(T a, T b) { return Function()(a, b); }
};

template <class Function> struct Logical : Exact {
  template <class T> static T apply(T a, T b) {
    return Function()(a != 0, b != 0);
  }
};

} // namespace apollo::mpi::detail::collectives::operators
