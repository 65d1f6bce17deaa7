// Scratch space never moves, and an address that is used again is a new array.
// RUN: %{heap-case} %s
// LAUNCHES: 93
// MAX-TO: 1300000
// MAX-FROM: 1300000
#include "case.hpp"

#include <cstdlib>
#include <memory>
#include <new>

static void add(double *to, const double *from, int count) {
  forall<gpu_parallel_exec>(0, count, [=](int i) { to[i] += from[i]; });
}

static void fill(double *x, int step) {
  forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] = (i + step) % 5; });
}

int main() {
  auto u = filled(N, 1);
  for (int step = 0; step < 15; ++step) {
    const std::unique_ptr<double[]> flux(new (std::nothrow) double[N]);
    fill(flux.get(), step);
    add(u.data(), flux.get(), N);

    auto *aligned = static_cast<double *>(
        std::aligned_alloc(65536, std::size_t{3} * 65536));
    fill(aligned, step);
    add(u.data(), aligned, N);
    std::free(aligned);

    // What the kernel leaves out stays zero.
    auto *sparse = static_cast<double *>(std::calloc(N, sizeof(double)));
    forall<gpu_parallel_exec>(0, N / 7, [=](long i) { sparse[7 * i] += step; });
    add(u.data(), sparse, N);
    std::free(sparse);
  }

  auto *grown = static_cast<double *>(std::malloc(N * sizeof(double)));
  fill(grown, 3);
  void *moved = std::realloc(grown, 2 * sizeof(double) * N);
  if (moved == nullptr)
    std::abort();
  grown = static_cast<double *>(moved);
  add(u.data(), grown, N);
  std::free(grown);

  u.resize(std::size_t{2} * N, 4);
  add(u.data(), u.data() + N, N);
  print("u", u);
}
