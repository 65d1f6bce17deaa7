// Residents that cover part of an array, overlap, or mislead a guess.
// EVERY-VARIANT
// LAUNCHES: 12
#include "case.hpp"

int main() {
  auto pool = filled(3 * N, 1), sums = filled(N, 2);
  auto from = filled<int>(N, 3);
  double *x = pool.data(), *sum = sums.data();
  int *index = from.data();
  {
    Resident first(x, N), second(x + N, N), indices(index, N);
    const auto bump = [=](int i) { x[i] += 1; };
    forall<gpu_parallel_exec>(N / 2, 3 * N, bump);

    // This view of the second array has its origin in the first.
    const double *view = x;
    const auto gather = [=](int i) { sum[i] += view[N + index[i]]; };
    for (int step = 0; step < 3; ++step) {
      forall<auto_exec>(0, N, gather);
      forall<gpu_parallel_exec>(0, N, gather);
      forall<auto_exec>(0, N, [=](int i) { index[i] += 4000; });
      forall<gpu_parallel_exec>(0, 2 * N, bump);
    }
    indices.to_host();
    index[5] = 2 * N - 1;
    indices.host_changed();
    forall<gpu_parallel_exec>(0, N, gather);
    {
      const Resident across(x + N / 2, N);
      forall<gpu_parallel_exec>(0, 2 * N, bump);
    }
    forall<gpu_parallel_exec>(0, 2 * N, bump);

    // The first element is an input, which the runtime reads at launch.
    forall<auto_exec>(0, N, [=](int i) { sum[i] += x[0]; });
    forall<simd_exec>(0, N, [=](int i) { sum[i] += x[index[i]]; });
    forall<gpu_parallel_exec>(0, 2 * N, bump);
    forall<cpu_serial_exec>(0, 1, [=](int) { print("opaque", x, 2 * N); });
  }
  print("pool", pool), print("sums", sums), print("from", from);
}
