// Subscripts that do not change are checked once, and those that the host
// changes are checked again.
// RUN: %{heap-case} %s
// LAUNCHES: 40
// MAX-TO: 450000
// MAX-FROM: 200000
// RUN: %{build-app} %s && %{retarget} app
// RUN: %{tracked} APOLLO_REPORT=1 ./app 2>&1 | FileCheck %s
// CHECK: indices.cpp
// CHECK: {{ [1-4]}} extent checks
// CHECK: bytes moved: {{4[0-9][0-9][0-9][0-9][0-9]}} to the device, {{1[0-9][0-9][0-9][0-9][0-9]}} back
// CHECK-NEXT: bytes fetched  fetches  by host code in
// CHECK-NEXT: {{1[0-9]+ +[0-9]}}  write_output(
#include "case.hpp"

[[gnu::noinline]] void write_output(const std::vector<double> &values) {
  print("y", values);
}

int main() {
  auto xs = filled(N, 1);
  auto ys = filled(N, 2);
  std::vector<int> neighbours(N);
  for (int i = 0; i < N; ++i)
    neighbours[i] = (i * 7) % (N / 2);
  const double *x = xs.data();
  double *y = ys.data();
  const int *from = neighbours.data();
  for (int step = 0; step < 40; ++step) {
    if (step == 20)
      neighbours[77] = N - 1;
    forall<gpu_parallel_exec>(0, N, [=](int i) { y[i] += x[from[i]]; });
  }
  write_output(ys);
}
