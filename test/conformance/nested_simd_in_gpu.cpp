// LAUNCHES: 1
#include "case.hpp"

void add(int m, int n, const double *a, const double *b, double *c) {
  forall<gpu_parallel_exec>(0, m, [&](int i) {
    forall<simd_exec>(
        0, n, [&](int j) { c[i * n + j] += a[i * n + j] + b[i * n + j]; });
  });
}

int main() {
  auto a = filled(N, 1), b = filled(N, 2), c = filled(N, 3);
  add(200, 100, a.data(), b.data(), c.data());
  print("c", c);
}
