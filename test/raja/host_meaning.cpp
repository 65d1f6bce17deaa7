// Loops that are right on RAJA's threads, and would be wrong on a device or in
// vector lanes, keep their meaning in every variant.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 0
#include "case.hpp"

#include <RAJA/RAJA.hpp>

#include <cstdlib>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;

struct WithScratch {
  double *x;
  double last[2];
  void operator()(int i) {
    last[i % 2] = x[i];
    x[i] = last[i % 2] * 2;
  }
};

int main() {
  auto values = filled(N, 1);
  double *x = values.data();

  RAJA::forall<Parallel>(Range(0, N), WithScratch{x, {}});
  const std::vector<double> empty(4096);
  RAJA::forall<Parallel>(Range(0, N), [x, scratch = empty](int i) mutable {
    scratch[i / 8 % 2] = x[i];
    x[i] = 0;
    x[i] = scratch[(i & 8) >> 3] + 1;
  });
  print("private", values);

  const RAJA::ReduceSum<RAJA::omp_reduce, long> digits(0);
  RAJA::forall<Parallel>(Range(0, N), [=](int i) {
    char text[32];
    digits += std::snprintf(text, sizeof(text), "%d", i);
    RAJA::forall<RAJA::seq_exec>(Range(0, 2), [=](int) { digits += 1; });
  });
  std::printf("%ld\n", digits.get());

  // The loop prepares the host's copy, as it would without Apollo.
#pragma omp target enter data map(alloc : x[0 : N])
  RAJA::forall<Parallel>(Range(0, N), [=](int i) { x[i] += i; });
#pragma omp target update to(x[0 : N])
#pragma omp target exit data map(from : x[0 : N])
  print("mapped", values);
}
