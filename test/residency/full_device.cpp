// The arrays that were used least recently make room, also for the program's
// own target regions.
// RUN: %{heap-case} %s
// ENV: EMULATED_GPU_MEMORY=1200000 OMP_TARGET_OFFLOAD=mandatory
// LAUNCHES: 62
// MAX-FROM: 8000000
#include "case.hpp"

int main() {
  auto always = filled(N, 0);
  std::vector<std::vector<double>> others;
  others.reserve(10);
  for (int k = 0; k < 10; ++k)
    others.push_back(filled(N, k));
  double *hot = always.data();
  for (int round = 0; round < 3; ++round)
    for (auto &other : others) {
      double *x = other.data();
      forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] += i % 3; });
      forall<gpu_parallel_exec>(0, N, [=](int i) { hot[i] += x[i]; });
    }

  // Only a section of this one fits.
  auto large = filled(std::size_t{20} * N, 5);
  forall<gpu_parallel_exec>(N, 2 * N, [&](int i) { large[i] += hot[i - N]; });

  for (auto &other : others)
    forall<gpu_parallel_exec>(0, N, [&](int i) { other[i] += 1; });
  double *own = large.data();
#pragma omp target teams distribute parallel for map(tofrom : own[0 : 4 * N])
  for (int i = 0; i < 4 * N; ++i)
    own[i] *= 2;

  print("always", always);
  print("large", large);
  for (const auto &other : others)
    print("other", other);
}
