#pragma once

#include "RAJA/camp.hpp"
#include "RAJA/segments.hpp"

#include <limits>
#include <tuple>
#include <type_traits>

namespace RAJA {

template <class T> T outermost(bool highest) {
  if constexpr (std::is_arithmetic<T>())
    return highest ? std::numeric_limits<T>::max()
                   : std::numeric_limits<T>::lowest();
  else
    return {outermost<decltype(T::val)>(highest), -1};
}

namespace operators {
template <class T, class = T, class = T> struct plus {
  static T identity() { return T{0}; }
  T operator()(const T &one, const T &other) const { return one + other; }
};
template <class T, class = T, class = T> struct minimum {
  static T identity() { return outermost<T>(true); }
  T operator()(const T &one, const T &other) const {
    return other < one ? other : one;
  }
};
template <class T, class = T, class = T> struct maximum {
  static T identity() { return outermost<T>(false); }
  T operator()(const T &one, const T &other) const {
    return one < other ? other : one;
  }
};
template <class T, class = T, class = T> struct bit_or {
  static T identity() { return 0; }
  T operator()(T one, T other) const { return one | other; }
};
template <class T, class = T, class = T> struct bit_and {
  static T identity() { return ~T{0}; }
  T operator()(T one, T other) const { return one & other; }
};
// These have only their names.
template <class...> struct multiplies;
template <class...> struct less;
template <class...> struct greater;
} // namespace operators

namespace detail {
struct Name {
  static constexpr int num_lambda_args = 0;

  std::tuple<> start() const { return {}; }
  void finish(std::tuple<> /*nothing*/) const {}

  const char *name;
};
} // namespace detail
inline detail::Name Name(const char *text) { return {text}; }

namespace expt {

template <class T, class Index = Index_type> struct ValLoc {
  ValLoc(T val, Index loc) : val(val), loc(loc) {}
  bool operator<(const ValLoc &other) const { return val < other.val; }
  T getVal() const { return val; }
  Index getLoc() const { return loc; }

  T val;
  Index loc;
};

template <class T, template <class, class, class> class Op> struct ValOp {
  using value_type = T;
  using op_type = Op<T, T, T>;

  ValOp() = default;
  explicit ValOp(T initial) : val(initial) {}
  void add(const T &term) { val = Op<T, T, T>()(val, term); }
  void operator+=(const T &term) { add(term); }
  void operator|=(const T &term) { add(term); }
  void min(const T &term) { add(term); }
  void max(const T &term) { add(term); }
  template <class V, class I> void minloc(V value, I at) { add(T(value, at)); }
  template <class V, class I> void maxloc(V value, I at) { add(T(value, at)); }

  T val = Op<T, T, T>::identity();
};
template <class T, class Index, template <class, class, class> class Op>
using ValLocOp = ValOp<ValLoc<T, Index>, Op>;

template <class T> struct Target {
  T get() const { return *target; }
  void set(const T &value) const { *target = value; }

  T *target;
};
template <class T, class Index> struct Target<ValLoc<T, Index>> {
  ValLoc<T, Index> get() const { return {*target_value, *target_index}; }
  void set(ValLoc<T, Index> value) const {
    *target_value = value.val;
    *target_index = value.loc;
  }

  T *target_value;
  Index *target_index;
};

template <class T, template <class, class, class> class Op>
struct Reducer : Target<T> {
  using op = Op<T, T, T>;
  using value_type = T;
  using ARG_T = ValOp<T, Op>;
  using ARG_TUP_T = camp::tuple<ARG_T *>;

  explicit Reducer(Target<T> target) : Target<T>(target) {}
  ARG_TUP_T get_lambda_arg_tup();
  void combineTarget(const T &total) const {
    this->set(op()(this->get(), total));
  }
  std::tuple<ARG_T> start() const { return {}; }
  void finish(const std::tuple<ARG_T> &own) const {
#pragma omp critical(stand_in)
    combineTarget(std::get<0>(own).val);
  }
};

template <template <class, class, class> class Op, class T>
Reducer<T, Op> Reduce(T *target) {
  return Reducer<T, Op>({target});
}
template <template <class, class, class> class Op, class T, class Index>
Reducer<ValLoc<T, Index>, Op> ReduceLoc(T *value, Index *location) {
  return Reducer<ValLoc<T, Index>, Op>({value, location});
}

template <class... Params> struct ForallParamPack {
  std::tuple<Params...> param_tup;
};

} // namespace expt
} // namespace RAJA
