// An array that host code wants in each step settles on the host, however fast
// the device is. One that it does not want settles on the device.
// RUN: %{build-app} %s && %{retarget} app
// RUN: %{tracked} EMULATED_GPU_GBS=0.02 ./app 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: emulated-gpu: launches={{[0-9]?[0-9] }}
#include "case.hpp"

#include <numeric>

int main() {
  auto u = filled(N, 1);
  double total = 0;
  for (int step = 0; step < 3000; ++step) {
    forall<auto_exec>(0, N, [&](int i) { u[i] += 1; });
    total += std::accumulate(u.begin(), u.end(), 0.0);
  }
  return total > 0 ? 0 : 1;
}
