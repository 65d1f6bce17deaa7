// Launches from the threads and tasks of a parallel region, and from a threaded forall.
// EVERY-VARIANT
// LAUNCHES: 48
#include "case.hpp"

constexpr int patches = 8, zones = N / patches;

static void relax(double *x) {
  forall<auto_exec>(0, zones, [=](int i) { x[i] += i % 3; });
}

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
#pragma omp parallel num_threads(3)
  {
    for (int step = 0; step < 5; ++step) {
#pragma omp for
      for (int patch = 0; patch < patches; ++patch)
        relax(x + patch * zones);
    }
#pragma omp single
    for (int patch = 0; patch < patches; ++patch) {
#pragma omp task
      relax(x + patch * zones);
    }
  }
  forall<cpu_parallel_exec>(0, patches,
                            [=](int patch) { relax(x + patch * zones); });
  print("x", values);
}
