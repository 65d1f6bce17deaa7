// An array that host code wants in each step settles on the host, however fast
// the device is. One that it does not want settles on the device. The emulator
// takes no time for a kernel here, and a long time for a copy. On a busy
// machine, threads could stall for as long.
// RUN: %{build-app} %s && %{retarget} app
// DEFINE: %{run} = %{tracked} EMULATED_GPU_GBS=0.05 OMP_NUM_THREADS=1
// RUN: %{run} ./app reads 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: emulated-gpu: launches={{[0-9]?[0-9] }}
// RUN: %{run} ./app 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: emulated-gpu: launches={{1[0-9][0-9][0-9] }}
#include "case.hpp"

#include <cmath>
#include <numeric>

int main(int argc, char ** /*argv*/) {
  auto u = filled(N, 1);
  volatile double total = 0;
  for (int step = 0; step < 1999; ++step) {
    forall<auto_exec>(0, N, [&](int i) { u[i] = std::sin(u[i]) + 2; });
    if (argc > 1)
      total = total + std::accumulate(u.begin(), u.end(), 0.0);
  }
}
