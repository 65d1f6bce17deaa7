// Reductions over the iterations of a forall, in any policy. A body may capture
// a reducer by value or by reference: copies share one result. Read and reset
// it between loops, as often as you like.
#pragma once

#include <apollo/detail/reduction.hpp>

#include <cstdint>
#include <type_traits>

namespace apollo {
namespace detail {

template <class T, class Op> class Reducer {
  static_assert(std::is_arithmetic_v<T>, "a reducer needs an arithmetic type");

public:
  explicit Reducer(T initial = Op::identity()) : reduction(initial) {}

  T get() const { return reduction.total(); }
  operator T() const { return get(); }
  void reset(T initial) { reduction.reset(initial); }

protected:
  Reduction<Op> reduction;
};

template <class T, class Index, bool IsMin> class LocatingReducer {
  static_assert(std::is_arithmetic_v<T> && std::is_integral_v<Index>,
                "a reducer needs an arithmetic type, and an integer location");

public:
  explicit LocatingReducer(T initial, Index location = static_cast<Index>(-1))
      : reduction({initial, location}) {}

  T get() const { return reduction.total().value; }
  operator T() const { return get(); }
  /// Of equal values, the lowest location.
  Index get_loc() const { return reduction.total().location; }
  void reset(T initial, Index location = static_cast<Index>(-1)) {
    reduction.reset({initial, location});
  }

protected:
  Reduction<ExtremeAt<T, Index, IsMin>> reduction;
};

} // namespace detail

template <class T> struct ReduceSum : detail::Reducer<T, detail::Sum<T>> {
  explicit ReduceSum(T initial = T())
      : detail::Reducer<T, detail::Sum<T>>(initial) {}
  void operator+=(T term) const { this->reduction.contribute(term); }
};

template <class T>
struct ReduceMin : detail::Reducer<T, detail::Extreme<T, true>> {
  using detail::Reducer<T, detail::Extreme<T, true>>::Reducer;
  void(min)(T candidate) const { this->reduction.contribute(candidate); }
};

template <class T>
struct ReduceMax : detail::Reducer<T, detail::Extreme<T, false>> {
  using detail::Reducer<T, detail::Extreme<T, false>>::Reducer;
  void(max)(T candidate) const { this->reduction.contribute(candidate); }
};

template <class T, class Index = std::int64_t>
struct ReduceMinLoc : detail::LocatingReducer<T, Index, true> {
  using detail::LocatingReducer<T, Index, true>::LocatingReducer;
  void minloc(T candidate, Index location) const {
    this->reduction.contribute({candidate, location});
  }
};

template <class T, class Index = std::int64_t>
struct ReduceMaxLoc : detail::LocatingReducer<T, Index, false> {
  using detail::LocatingReducer<T, Index, false>::LocatingReducer;
  void maxloc(T candidate, Index location) const {
    this->reduction.contribute({candidate, location});
  }
};

} // namespace apollo
