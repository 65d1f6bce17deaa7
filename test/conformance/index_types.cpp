// Every integer type, with ranges that are negative or end at its limit.
// EVERY-VARIANT
// LAUNCHES: 9
#include "case.hpp"
#include <climits>

template <class Index> void mark(double *x, Index begin, Index end) {
  forall<auto_exec>(begin, end, [=](Index i) { x[i - begin] += i % 7; });
}

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  mark<signed char>(x, SCHAR_MIN, SCHAR_MAX);
  mark<unsigned char>(x, 100, UCHAR_MAX);
  mark<short>(x, -N / 2, N / 2);
  mark<int>(x, INT_MIN, INT_MIN + N);
  mark<int>(x, INT_MAX - N, INT_MAX);
  mark<unsigned>(x, UINT_MAX - N, UINT_MAX);
  mark<unsigned>(x, 5, 3);
  mark<long>(x, -(1L << 40), N - (1L << 40));
  mark<std::size_t>(x, 1UL << 40, N + (1UL << 40));
  forall<auto_exec>(0, values.size(), [=](int i) { x[i] *= 2; });
  print("x", values);
}
