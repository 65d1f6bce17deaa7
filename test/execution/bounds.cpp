// Bounds of mixed signs, and a loop of one iteration.
// RUN: %{apollo} -O2 %s -o %t 2>&1 | count 0
// RUN: %{strict} %t 2>&1 | FileCheck %s
// RUN: not --crash %t line 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not --crash %t a box 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// CHECK-DAG: 100 iterations, alpha 2
// CHECK-DAG: strict-device: launches=1 to=
// NEGATIVE: apollo: error: a forall starts at a negative index
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>
using namespace apollo;

int main(int count, char ** /*arguments*/) {
  const std::vector<double> u(100);
  const ReduceSum<long> ran(0);
  forall<simd_exec>(count == 2 ? -1 : 0, u.size(), [=](auto) { ran += 1; });
  forall<simd_exec>(0U, -count, [=](auto) { ran += 1; });
  if (count == 3)
    forall<simd_exec>(-1, 2, 0, u.size(), [=](auto, auto) { ran += 1; });

  std::vector<double> scalars{0, 6, 3};
  double *alpha = scalars.data(), *rr = alpha + 1, *pap = alpha + 2;
  forall<gpu_parallel_exec>(0, 1, [=](int) { *alpha += *rr / *pap; });
  std::printf("%ld iterations, alpha %g\n", ran.get(), scalars[0]);
}
