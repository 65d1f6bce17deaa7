// What only a launch can tell runs that launch as written.
// RUN: %{openmp} -O2 %s -o %t
// DEFINE: %{run} = %{launches} env APOLLO_VARIANT=simd
// RUN: %{run} OMP_NUM_THREADS=2 %t 2>&1 | FileCheck %s --check-prefixes=CHECK,TWO
// RUN: %{run} OMP_NUM_THREADS=1 %t 2>&1 | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: %{launches} env APOLLO_MODE=off %t 2>&1 | FileCheck %s \
// RUN:   --check-prefix=OFF --implicit-check-not="not tuned"
// OFF: results 4999 4999 4999 2
#include "Inputs/values.hpp"

#include <omp.h>

#include <cfenv>

namespace {

void conditional(double *to, const double *from, bool is_parallel) {
#pragma omp parallel for if (is_parallel)
  for (int i = 1; i < n; ++i)
    to[i] = from[i - 1] + 1;
}

void chunked(double *to, const double *from) {
#pragma omp parallel for schedule(static, n)
  for (int i = 1; i < n; ++i)
    to[i] = from[i - 1] + 1;
}

void scatter(double *counts, const int *bins) {
#pragma omp parallel for
  for (int i = 1; i < n; ++i)
    counts[bins[i]] += 1;
}

void sized(double *x, int threads) {
#pragma omp parallel for num_threads(threads)
  for (int i = 0; i < n; ++i)
    x[i] /= 3;
}

} // namespace

int main() {
  std::vector<double> x(n), y(n), z(n), counts(n);
  conditional(z.data(), x.data(), true);
  conditional(x.data(), x.data(), false);
  chunked(z.data(), y.data());
  chunked(y.data(), y.data());

  const int threads = omp_get_max_threads();
  std::vector<int> bins(n);
  for (int i = 0; i < n && threads > 1; ++i)
    bins[i] = i;
  scatter(counts.data(), bins.data());
  double total = 0;
  for (const double count : counts)
    total += count;

  sized(z.data(), 1);
  sized(z.data(), 5);
  std::fesetround(FE_UPWARD);
  sized(z.data(), 5);
  std::fesetround(FE_TONEAREST);
  std::printf("results %g %g %g %d\n", x.back(), y.back(), total,
              omp_get_max_threads() == threads ? 2 : 0);
  std::fflush(stdout);
}

// CHECK: results 4999 4999 4999 2
// CHECK: conditional 0 1 0
// CHECK: chunked 0 1 0
// TWO: scatter 0 1 0
// ONE: scatter 1 0 0
// CHECK: sized 0 1 0
