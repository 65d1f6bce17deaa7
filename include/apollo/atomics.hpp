// Atomic updates of any arithmetic type, for use in any policy. Each returns
// the previous value, and orders no other access to memory.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/interface.hpp>

#include <type_traits>

namespace apollo {
namespace detail {

/// Keeps the operand from taking part in deduction, so that 1 adds to a double.
template <class T> using Operand = std::enable_if_t<std::is_arithmetic_v<T>, T>;

/// For long double, which has padding and no atomic instructions.
APOLLO_EXPORT inline Atomic<bool> wide_update_lock;

template <class T, class Update> T update_atomically(T *target, Update update) {
  T previous;
  if constexpr (sizeof(T) > 8) {
    for (bool is_held = false; !wide_update_lock.replace(is_held, true);)
      is_held = false;
    previous = *target;
    *target = update(previous);
    wide_update_lock.store(false);
  } else {
    __atomic_load(target, &previous, __ATOMIC_RELAXED);
    T next = update(previous);
    while (!__atomic_compare_exchange(target, &previous, &next, true,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      next = update(previous);
  }
  return previous;
}

template <class T>
inline constexpr bool has_integer_atomics =
    std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class T>
inline constexpr bool has_atomic_add =
    has_integer_atomics<T>
#ifdef __clang__
    || std::is_same_v<T, float> || std::is_same_v<T, double>
#endif
    ;

} // namespace detail

template <class T> T atomic_add(T *target, detail::Operand<T> term) {
  if constexpr (detail::has_atomic_add<T>)
    return __atomic_fetch_add(target, term, __ATOMIC_RELAXED);
  else
    return detail::update_atomically(
        target, [term](T old) { return static_cast<T>(old + term); });
}

template <class T> T atomic_sub(T *target, detail::Operand<T> term) {
  if constexpr (detail::has_integer_atomics<T>)
    return __atomic_fetch_sub(target, term, __ATOMIC_RELAXED);
  else if constexpr (std::is_floating_point_v<T>)
    return apollo::atomic_add(target, -term);
  else
    return detail::update_atomically(
        target, [term](T old) { return static_cast<T>(old - term); });
}

template <class T> T atomic_min(T *target, detail::Operand<T> candidate) {
  return detail::update_atomically(
      target, [candidate](T old) { return candidate < old ? candidate : old; });
}

template <class T> T atomic_max(T *target, detail::Operand<T> candidate) {
  return detail::update_atomically(
      target, [candidate](T old) { return old < candidate ? candidate : old; });
}

template <class T> T atomic_exchange(T *target, detail::Operand<T> value) {
  return detail::update_atomically(target, [value](T) { return value; });
}

/// Stores `value` if the target equals `expected`.
template <class T>
T atomic_compare_exchange(T *target, detail::Operand<T> expected,
                          detail::Operand<T> value) {
  return detail::update_atomically(target, [expected, value](T old) {
    return old <= expected && old >= expected ? value : old;
  });
}

} // namespace apollo
