// The local variables in which a kernel's reducers accumulate.
#pragma once

#include <apollo/detail/image.hpp>
#include <apollo/detail/reduction.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace apollo::detail {

template <class T> bool is_same_value(T one, T other) {
  if constexpr (std::is_floating_point_v<T>)
    return one == other && !__builtin_signbit(one) == !__builtin_signbit(other);
  else
    return one == other;
}

template <class T, class Index>
bool is_same_value(Located<T, Index> one, Located<T, Index> other) {
  return one.value == other.value && one.location == other.location;
}

/// The partial results of all reducers of one kernel. A reducer is given by the
/// object that holds it, and its offset there.
template <class... Ops> struct TotalsOf;

template <> struct alignas(alignment_of_totals) TotalsOf<> {
  void merge(TotalsOf /*other*/) {}
};

template <class Op, class... Others>
struct TotalsOf<Op, Others...> : TotalsOf<Others...> {
  using Rest = TotalsOf<Others...>;

  template <std::size_t Number> auto *at() {
    if constexpr (Number == 0)
      return &value;
    else
      return Rest::template at<Number - 1>();
  }

  void merge(TotalsOf other) {
    Op::combine(value, other.value);
    Rest::merge(other);
  }

  /// Going on from the thread's partial result keeps the order of a serial sum.
  template <std::size_t Number>
  void take(const void *holder, std::size_t offset) {
    if constexpr (Number != 0)
      Rest::template take<Number - 1>(holder, offset);
    else if constexpr (std::is_same_v<Op, Sum<typename Op::Value>>)
      value = std::exchange(partial_of(holder, offset), Op::identity());
    // An extreme may count twice, and a NaN would not find its way back.
    else
      value = partial_of(holder, offset);
  }

  template <std::size_t Number>
  void deliver(const void *holder, std::size_t offset) const {
    if constexpr (Number != 0)
      Rest::template deliver<Number - 1>(holder, offset);
    // A reducer behind a pointer that the kernel never followed may not exist.
    else if (!detail::is_same_value(value, Op::identity()))
      Op::combine(partial_of(holder, offset), value);
  }

  typename Op::Value value = Op::identity();

private:
  static typename Op::Value &partial_of(const void *holder,
                                        std::size_t offset) {
    return load_at<PartialResults<Op> *>(holder, offset + sizeof(void *))
        ->mine();
  }
};

} // namespace apollo::detail
