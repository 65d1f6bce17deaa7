// A kernel sees the value that a global has at the launch.
// LAUNCHES: 2
#include "case.hpp"

static const double weights[4] = {1, 3, 3, 1};
double timestep = 1;

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  for (int step = 0; step < 2; ++step) {
    timestep += 2;
    forall<gpu_parallel_exec>(
        0, N, [=](int i) { x[i] += timestep * weights[i % 4]; });
  }
  print("x", values);
}
