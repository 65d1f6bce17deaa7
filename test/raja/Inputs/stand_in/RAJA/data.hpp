#pragma once

#include "RAJA/segments.hpp"

namespace RAJA {

template <int Rank> struct Layout;

template <class T, class Shape> class View;
template <class T> class View<T, Layout<2>> {
public:
  View(T *data, Index_type /*rows*/, Index_type columns)
      : data(data), columns(columns) {}
  // NOLINTNEXTLINE(modernize-use-equals-default): RAJA's is not trivial either.
  View(const View &other) : data(other.data), columns(other.columns) {}
  T &operator()(Index_type row, Index_type column) const {
    return data[(row * columns) + column];
  }

private:
  T *data;
  Index_type columns;
};

struct PERM_I;
template <Index_type Size> struct SizeList {
  static constexpr Index_type s_size = Size;
};

template <class T, class Order, class Sizes> class LocalArray {
public:
  using value_type = T;
  using layout_type = Sizes;

  T &operator()(Index_type k) const { return data[k]; }
  void set_data(T *elements) { data = elements; }

private:
  T *data = nullptr;
};

struct auto_atomic {};
struct builtin_atomic {};

template <class Policy, class T> T atomicAdd(T *target, T term) {
  return __atomic_fetch_add(target, term, __ATOMIC_RELAXED);
}
template <class Policy, class T> T atomicMax(T *target, T candidate) {
  return __atomic_fetch_max(target, candidate, __ATOMIC_RELAXED);
}

} // namespace RAJA
