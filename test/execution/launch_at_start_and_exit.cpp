// Kernels run in the constructors and destructors of globals.
// RUN: %{apollo} %s -o %t
// RUN: %{strict} APOLLO_VARIANT=offload %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: result 6
// CHECK-DAG: strict-device: launches=2 to=
#include <apollo/apollo.hpp>

#include <cstdio>
using namespace apollo;

struct Field {
  Field() {
    forall<gpu_parallel_exec>(0, size, [this](int i) { x[i] = 2; });
  }
  ~Field() {
    forall<auto_exec>(0, size, [this](int i) { x[i] *= 3; });
    std::printf("result %g\n", x[size - 1]);
    delete[] x;
  }
  static constexpr int size = 10000;
  double *x = new double[size];
} field;

int main() {}
