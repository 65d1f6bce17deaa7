// EVERY-VARIANT
// LAUNCHES: 8
#include "case.hpp"

template <class Policy> void sweep(const IndexSet &set, double *x) {
  forall<Policy>(set, [=](long i) { x[i] = 2 * x[i] + 1; });
}

int main() {
  auto values = filled(N, 1), source = filled(N, 2);
  double *x = values.data();
  const double *y = source.data();
  std::vector<short> list{N - 1, 17, 4000, 3};
  const ListSegment listed(list.data(), list.size());
  list.assign(4, 0);

  forall<auto_exec>(RangeSegment(5, N), [=](int i) { x[i] += y[i - 5]; });
  forall<auto_exec>(RangeStrideSegment(N - 1, -1, -3),
                    [=](int i) { x[i] = y[i]; });
  forall<auto_exec>(RangeStrideSegment(0, N, N), [=](int i) { x[i] = 0; });
  forall<auto_exec>(listed, [=](int i) { x[i] = y[static_cast<int>(y[i])]; });
  forall<auto_exec>(RangeStrideSegment(9, 9, -1), [=](int i) { x[i] = -1; });
  forall<auto_exec>(RangeSegment(9, 2), [=](int i) { x[i] = -1; });
  forall<auto_exec>(ListSegment(list.data(), 0), [=](int i) { x[i] = -1; });
  forall<cpu_serial_exec>(RangeStrideSegment(99, 0, -1),
                          [=](int i) { x[i - 1] += x[i]; });

  IndexSet set;
  set.push_back(RangeSegment(0, 100));
  set.push_back(listed);
  set.push_back(RangeSegment(7, 7));
  set.push_back(RangeStrideSegment(5000, 50, -7));
  set.push_back(IndexSet(set));
  sweep<auto_exec>(set, x), sweep<simd_exec>(set, x);
  sweep<cpu_parallel_exec>(set, x), sweep<gpu_parallel_exec>(set, x);

  constexpr long far = 5L << 31;
  forall<auto_exec>(far, far + N, [=](long i) { x[i - far] += i % 1000; });
  forall<auto_exec>(RangeStrideSegment(-far, far, far / 1000),
                    [=](long i) { x[(i + far) / (far / 1000)] += i % 13; });
  print("x", values);
}
