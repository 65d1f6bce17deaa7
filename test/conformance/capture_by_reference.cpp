// One array is only read and the other wholly written: each moves one way.
// LAUNCHES: 1
// MAX-TO: 164096
// MAX-FROM: 164096
#include "case.hpp"

int main() {
  auto input = filled(N, 1), output = filled(N, 2), settings = filled(N, 3);
  double *compression = input.data(), *bvc = output.data();
  double &cls = settings[N / 2];
  forall<gpu_parallel_exec>(
      0, N, [&](int i) { bvc[i] = cls * (compression[i] + 1.0); });
  print("bvc", output);
}
