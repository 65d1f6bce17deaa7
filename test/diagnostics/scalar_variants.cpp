// A variant that cannot be vectorised gets no warning, wherever -g locates it.
// RUN: %{apollo} --apollo-offload=none --apollo-openmp -fopenmp -O2 -g -Werror -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --allow-empty --implicit-check-not=vectorized
// The program's own loops still do.
// RUN: %{apollo} --apollo-offload=none -fopenmp -O2 -g -DOWN_LOOP -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=OWN
#include <apollo/apollo.hpp>
using namespace apollo;

// The private variant checks each store of the inner loop.
void count_and_scale(int *count, const int *bin, double *y, const double *x,
                     int n, int m) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    count[bin[i]] += 1;
#pragma omp simd
    for (int j = 0; j < m; ++j)
      y[(i * m) + j] = 2 * x[(i * m) + j];
  }
}

double sum_and_place(const long *values, const int *indices, int n) {
  ReduceSum<double> sum(0);
  ReduceMinLoc<long> least(99);
  forall<auto_exec>(ListSegment(indices, n), [&](long i) {
    if (i % 3 != 0)
      sum += static_cast<double>(values[i]);
    least.minloc(values[i], i);
  });
  return sum.get() + static_cast<double>(least.get_loc());
}

#ifdef OWN_LOOP
void unseen(int);
void call_all(int n) {
  // OWN: :[[@LINE+1]]:1: warning: loop not vectorized
#pragma omp simd
  for (int i = 0; i < n; ++i)
    unseen(i);
}
#endif
