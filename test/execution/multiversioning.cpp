// A function that the loader chooses for the CPU may be in a file with kernels,
// and a kernel that calls it runs on the host.
// REQUIRES: x86
// RUN: %{apollo} --apollo-openmp -O2 %s -o %t
// RUN: %{strict} APOLLO_VARIANT=offload %t 2>&1 | FileCheck %s
// RUN: %{strict} APOLLO_VARIANT=simd %t 2>&1 | FileCheck %s --check-prefix=SIMD
// CHECK-DAG: 3996
// CHECK-DAG: strict-device: launches=1 to=
// SIMD: 3996
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>

#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
double twice(double value) {
  return 2 * value;
}

int main() {
  std::vector<double> values(1000);
  double *x = values.data();
  apollo::forall<apollo::auto_exec>(0, 1000, [=](int i) { x[i] = i; });
  apollo::forall<apollo::auto_exec>(0, 1000,
                                    [=](int i) { x[i] = twice(x[i]); });
#pragma omp parallel for
  for (int i = 0; i < 1000; ++i)
    x[i] = twice(x[i]);
  std::printf("%g\n", x[999]);
}
