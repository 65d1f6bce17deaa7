// In C++20, <atomic> and <memory> each take longer to parse than all of
// Apollo's headers, and an offloading build parses every file several times.
#pragma once

#include <cstddef>

namespace apollo::detail {

template <class T> class Atomic {
public:
  constexpr Atomic(T initial = T()) noexcept : value(initial) {}
  Atomic(const Atomic &) = delete;
  Atomic &operator=(const Atomic &) = delete;

  T load() const { return __atomic_load_n(&value, __ATOMIC_SEQ_CST); }
  /// Orders nothing.
  T peek() const { return __atomic_load_n(&value, __ATOMIC_RELAXED); }
  void store(T next) { __atomic_store_n(&value, next, __ATOMIC_RELEASE); }

  /// On failure, `expected` becomes the present value.
  bool replace(T &expected, T next) {
    return __atomic_compare_exchange_n(&value, &expected, next, false,
                                       __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  }
  /// Returns the new value.
  T add(T term) { return __atomic_add_fetch(&value, term, __ATOMIC_SEQ_CST); }

private:
  T value;
};

/// A base for an object that is deleted with its last owner. It starts with
/// one.
template <class Derived> class Counted {
public:
  void retain() { owners.add(1); }
  void release() {
    if (owners.add(-1) == 0)
      delete static_cast<Derived *>(this);
  }

private:
  Counted() = default;
  friend Derived;

  Atomic<std::ptrdiff_t> owners{1};
};

} // namespace apollo::detail
