// A serial loop's own accesses see what the kernels inside it wrote.
// EVERY-VARIANT
// LAUNCHES: 15
#include "case.hpp"

int main() {
  auto values = filled(N, 1), totals = filled(N, 2);
  auto where = filled<int>(N, 3);
  double *x = values.data(), *total = totals.data();
  int *at = where.data();
  {
    const Resident keep_x(x, N), keep_total(total, N), keep_at(at, N);
    forall<cpu_serial_exec>(0, 5, [=](int step) {
      forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] += step; });
      x[step] += x[N - 1];
      forall<simd_exec>(0, 100, [=](int i) { total[i] += x[i]; });
    });
    // Here the inner kernel changes where the outer one reads.
    forall<cpu_serial_exec>(0, 5, [=](int step) {
      forall<gpu_parallel_exec>(0, N, [=](int i) { at[i] += 3000, x[i] += 1; });
      total[step] += x[at[0]];
    });
    forall<cpu_parallel_exec>(0, 5, [=](int part) {
      forall<gpu_parallel_exec>(0, N / 5, [=](int i) { x[5 * i + part] += 2; });
      total[part] += x[part];
    });
  }
  print("x", values), print("total", totals);
}
