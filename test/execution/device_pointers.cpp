// Device memory passes through as it is, and draws a tuned kernel to the device.
// RUN: %{apollo} -O2 %s -o %t
// RUN: %{strict} APOLLO_VARIANT=seq %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: results 19999 19998
// Only the two copies that the program asks for, and a few words, come back.
// CHECK-DAG: strict-device: launches=5 to={{[0-9]{1,3} }}from=320{{[0-9]{3}$}}
#include <apollo/apollo.hpp>

#include <omp.h>

#include <cstdio>
#include <vector>
using namespace apollo;

int main() {
  constexpr int size = 20000;
  const int device = omp_get_default_device();
  auto *x =
      static_cast<double *>(omp_target_alloc(size * sizeof(double), device));
  auto *from = static_cast<int *>(omp_target_alloc(size * sizeof(int), device));
  forall<auto_exec>(0, size, [=](int i) { x[i] = i, from[i] = size - 1 - i; });
  forall<gpu_parallel_exec>(0, 1, [=](int i) { x[i + 1] = x[2] - 1; });

  std::vector<double> mapped(size), copy(size);
  double *y = mapped.data();
#pragma omp target data map(from : y[0 : size]) use_device_ptr(y)
  forall<auto_exec>(0, size, [=](int i) { y[i] = x[from[i]]; });
  forall<auto_exec>(0, size, [=](int i) { x[i] -= 1; });

  omp_target_memcpy(copy.data(), x, size * sizeof(double), 0, 0,
                    omp_get_initial_device(), device);
  omp_target_free(x, device), omp_target_free(from, device);
  std::printf("results %g %g\n", mapped[0], copy[size - 1]);
}
