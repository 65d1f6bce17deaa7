// Kernels inside a serial forall keep their data on the device, and a host
// kernel on the boundary moves only the boundary.
// LAUNCHES: 30
// MAX-TO: 165000
// MAX-FROM: 165000
#include "case.hpp"

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  {
    const Resident keep(x, N);
    forall<cpu_serial_exec>(0, 30, [=](int step) {
      forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] += step; });
      forall<auto_exec>(0, 0, [=](int i) { x[i] = 0; });
    });
    for (int step = 0; step < 30; ++step) {
      forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] -= 1; });
      forall<cpu_parallel_exec>(0, 4, [=](int i) { x[i] = x[i + 4]; });
    }
  }
  print("x", values);
}
