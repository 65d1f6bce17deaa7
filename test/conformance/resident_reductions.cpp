// After the first, a reduction on resident data allocates nothing, and waits once.
// LAUNCHES: 40
// MAX-ALLOCATIONS: 5
// MAX-WAITS: 44
#include "case.hpp"

int main() {
  auto xs = filled(2000, 1);
  double *x = xs.data();
  const Resident keep(x, 2000);
  for (int step = 0; step < 40; ++step) {
    const ReduceSum<double> mass(0), energy(0);
    forall<gpu_parallel_exec>(0, 2000, [=](int i) {
      x[i] += 1;
      mass += x[i];
      energy += x[i] * x[i];
    });
    std::printf("%g %g\n", mass.get(), energy.get());
  }
}
