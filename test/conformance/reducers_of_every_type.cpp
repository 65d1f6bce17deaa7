// EVERY-VARIANT
// LAUNCHES: 8
// GPU-LAUNCHES: 7
#include "case.hpp"

template <class T> void reduce(const std::vector<int> &values) {
  const int *x = values.data();
  ReduceSum<T> sum(1);
  ReduceMin<T> least(100);
  ReduceMax<T> most(0);
  ReduceMinLoc<T> where_least(100);
  ReduceMaxLoc<T, int> where_most(0, -5);
  forall<auto_exec>(0, N, [=, &most](int i) {
    const auto value = static_cast<T>(x[i]);
    if (i % 500 == 0)
      sum += static_cast<T>(x[i] % 3);
    least.min(value), most.max(value);
    where_least.minloc(value, i), where_most.maxloc(value, i);
  });
  std::printf("%g %g %g %ld %d\n", static_cast<double>(sum.get()),
              static_cast<double>(least.get()), static_cast<double>(most.get()),
              where_least.get_loc(), where_most.get_loc());
}

template <class... Types> void reduce_each(const std::vector<int> &values) {
  (reduce<Types>(values), ...);
}

int main() {
  reduce_each<bool, signed char, unsigned short, int, unsigned long, float,
              double, long double>(filled<int>(N, 1));
}
