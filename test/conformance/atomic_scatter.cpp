// EVERY-VARIANT
// LAUNCHES: 1
#include "case.hpp"

int main() {
  auto keys = filled<int>(20 * N, 1);
  auto counts = filled(N, 2);
  const int *key = keys.data();
  double *bins = counts.data() + N / 2;
  forall<auto_exec>(0, 20 * N,
                    [=](int i) { atomic_add(&bins[key[i] % 3], 1.0); });
  print("counts", counts);
}
