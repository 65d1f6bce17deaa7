#pragma once

#include "RAJA/parameters.hpp"

namespace RAJA {

namespace reduce::detail {
// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): they are inherited
template <class T, class Op, class Derived> class BaseCombinable {
public:
  explicit BaseCombinable(T initial) : my_data(initial) {}
  BaseCombinable(const BaseCombinable &other)
      : original(other.original != nullptr ? other.original : &other),
        my_data(Op::identity()) {}
  BaseCombinable &operator=(const BaseCombinable &) = delete;

  void combine(const T &term) { my_data = Op()(my_data, term); }
  T get() const { return my_data; }

protected:
  void merge() const {
    if (original != nullptr)
      original->my_data = Op()(original->my_data, my_data);
  }

private:
  const BaseCombinable *original = nullptr;
  mutable T my_data;
};
// NOLINTEND(bugprone-crtp-constructor-accessibility)
} // namespace reduce::detail

namespace detail {
template <class T, class Op>
struct ReduceOMP : reduce::detail::BaseCombinable<T, Op, ReduceOMP<T, Op>> {
  using ReduceOMP::BaseCombinable::BaseCombinable;
  ReduceOMP(const ReduceOMP &) = default;
  ~ReduceOMP() {
#pragma omp critical(stand_in)
    this->merge();
  }
};

template <class T, class Op>
struct ReduceSeq : reduce::detail::BaseCombinable<T, Op, ReduceSeq<T, Op>> {
  using ReduceSeq::BaseCombinable::BaseCombinable;
  ReduceSeq(const ReduceSeq &) = default;
  ~ReduceSeq() { this->merge(); }
};

template <class Policy, class T, template <class...> class Op> class Reducer {
public:
  explicit Reducer(T initial) : total(initial) {}
  void operator+=(T term) const { total.combine(term); }
  void operator|=(T term) const { total.combine(term); }
  void operator&=(T term) const { total.combine(term); }
  void min(T term) const { total.combine(term); }
  void max(T term) const { total.combine(term); }
  T get() const { return total.get(); }

private:
  mutable std::conditional_t<__is_same(Policy, seq_reduce), ReduceSeq<T, Op<T>>,
                             ReduceOMP<T, Op<T>>>
      total;
};

template <class Policy, class T, class Index, template <class...> class Op>
class LocatingReducer {
public:
  LocatingReducer(T initial, Index at) : pair({initial, at}) {}
  void minloc(T value, Index at) const { pair.min({value, at}); }
  void maxloc(T value, Index at) const { pair.max({value, at}); }
  T get() const { return pair.get().val; }
  Index getLoc() const { return pair.get().loc; }
  operator T() const { return get(); }

private:
  Reducer<Policy, expt::ValLoc<T, Index>, Op> pair;
};
} // namespace detail

#define RAJA_STAND_IN_REDUCER(Name, Op)                                        \
  template <class Policy, class T>                                             \
  struct Name : detail::Reducer<Policy, T, operators::Op> {                    \
    using Name::Reducer::Reducer;                                              \
  }
RAJA_STAND_IN_REDUCER(ReduceSum, plus);
RAJA_STAND_IN_REDUCER(ReduceMin, minimum);
RAJA_STAND_IN_REDUCER(ReduceMax, maximum);
RAJA_STAND_IN_REDUCER(ReduceBitOr, bit_or);
RAJA_STAND_IN_REDUCER(ReduceBitAnd, bit_and);

#define RAJA_STAND_IN_LOCATING_REDUCER(Name, Op)                               \
  template <class Policy, class T, class Index = Index_type>                   \
  struct Name : detail::LocatingReducer<Policy, T, Index, operators::Op> {     \
    using Name::LocatingReducer::LocatingReducer;                              \
  }
RAJA_STAND_IN_LOCATING_REDUCER(ReduceMinLoc, minimum);
RAJA_STAND_IN_LOCATING_REDUCER(ReduceMaxLoc, maximum);

} // namespace RAJA
