// OpenMP's reduction operators, as operations that a plan can use.
#pragma once

#include <apollo/detail/reduction.hpp>
#include <apollo/openmp.hpp>

#include <type_traits>

namespace apollo::detail::openmp {

template <class T> struct Product {
  using Value = T;
  static constexpr T identity() { return 1; }
  static void combine(T &total, T factor) {
    // Unsigned, as the product of some factors may overflow and that of all
    // not.
    if constexpr (std::is_integral_v<T>)
      total = static_cast<T>(1ULL * total * factor);
    else
      total *= factor;
  }
};

template <class T> struct Parity {
  using Value = T;
  static constexpr T identity() { return 0; }
  static void combine(T &total, T term) {
    total = static_cast<T>(total ^ term);
  }
};

template <class T, bool IsOr> struct Logical {
  using Value = T;
  static constexpr T identity() { return IsOr ? 0 : 1; }
  static void combine(T &total, T term) {
    const bool one = total != 0;
    const bool other = term != 0;
    total = static_cast<T>(IsOr ? one || other : one && other);
  }
};

// The types of these calls are the operations.
template <class T> Sum<T> operation(omp::Plus *);
template <class T> Product<T> operation(omp::Times *);
template <class T> Bitwise<T, false> operation(omp::BitAnd *);
template <class T> Bitwise<T, true> operation(omp::BitOr *);
template <class T> Parity<T> operation(omp::BitXor *);
template <class T> Logical<T, false> operation(omp::And *);
template <class T> Logical<T, true> operation(omp::Or *);
template <class T> ExtremeOrNaN<T, true> operation(omp::Minimum *);
template <class T> ExtremeOrNaN<T, false> operation(omp::Maximum *);

template <class Operator, class T>
using OperationOf =
    decltype(openmp::operation<T>(static_cast<Operator *>(nullptr)));

template <class T>
inline constexpr bool is_reducible =
    std::is_arithmetic_v<T> && !std::is_volatile_v<T> &&
    (sizeof(T) <= 8 || std::is_same_v<T, long double>);

/// As Clang adds a thread's result to the original variable.
template <class T> void deliver(Sum<T> /*op*/, T &original, T total) {
  Sum<T>::combine(original, static_cast<T>(T(0) + total));
}
template <class T, bool IsMin>
void deliver(ExtremeOrNaN<T, IsMin> /*op*/, T &original, T total) {
  original = Extreme<T, IsMin>::beats(original, total) ? original : total;
}
template <class Op, class T> void deliver(Op /*op*/, T &original, T total) {
  Op::combine(original, total);
}

/// A held reducer: a copy starts at the identity, and merges into the original
/// when it ends. The compiler knows this name, and those of the members.
template <class Op> class Total {
public:
  using Value = typename Op::Value;

  Total() = default;
  Total(const Total &other)
      : parent(other.parent != nullptr ? other.parent : &other) {}
  Total &operator=(const Total &) = delete;
  ~Total() {
    if (parent == nullptr)
      return;
#pragma omp critical(apollo_totals)
    Op::combine(parent->value, value);
  }

  void combine(const Value &term) { Op::combine(value, term); }
  Value get() const { return value; }

private:
  const Total *parent = nullptr;
  mutable Value value = Op::identity();
};

} // namespace apollo::detail::openmp
