// The program's own target regions and mapped data are as they were. A directive
// uses the host's copy, and one that a target region reaches runs there.
// RUN: %{stock} %{host-device} %s %{runtime} -o %t.stock && %t.stock > %t.wanted
// RUN: %{openmp} -Xarch_device -DON_DEVICE -O1 %s -o %t
// RUN: env APOLLO_VARIANT=offload %{strict} %t 2> %t.report | diff - %t.wanted
// RUN: FileCheck %s < %t.report
// CHECK: strict-device: launches=2
#include "Inputs/values.hpp"

namespace {

void add(double *x, double term) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] += term;
}

// A device pass skips this edit, and must find the region below at its line.
void twice(double *x) {
#ifndef ON_DEVICE
#pragma omp parallel for
#endif
  for (int i = 0; i < n; ++i)
    x[i] *= 2;
}

} // namespace

int main() {
  auto values = filled(n, 1);
  double *x = values.data();
  twice(x);
#pragma omp target enter data map(to : x[0 : n])
  add(x, 1);
#pragma omp target
  add(x, 10);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    x[i] *= 3;
  print("host", values);
#pragma omp target exit data map(from : x[0 : n])
  print("device", values);
}
