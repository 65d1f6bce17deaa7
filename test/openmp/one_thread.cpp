// A team of one thread runs a loop in order, even if its arrays overlap.
// RUN: %{openmp} --apollo-offload=none -O2 %s -o %t
// RUN: env OMP_NUM_THREADS=1 %t | FileCheck %s
// RUN: env OMP_NUM_THREADS=1 APOLLO_VARIANT=omp %t | FileCheck %s
// RUN: env OMP_NUM_THREADS=1 APOLLO_VARIANT=simd %t | FileCheck %s
// CHECK: 0 wrong
// RUN: %{launches} env OMP_NUM_THREADS=1 APOLLO_VARIANT=simd %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REPORT
// Its short launches are worth a check only when they reach the runtime anyway.
// REPORT-DAG: shift {{[45][0-9][0-9] [234][0-9][0-9]}} 0
// REPORT-DAG: gather 600 0 0
// REPORT-DAG: box 0 1 0
#include "Inputs/values.hpp"

#include <numeric>

namespace {

[[gnu::noinline]] void shift(double *to, const double *from, int count) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    to[i] = from[i] + 1;
}

[[gnu::noinline]] void gather(double *to, const double *from, const int *at) {
#pragma omp parallel for
  for (int i = 1; i < n; ++i)
    to[i] = from[at[i - 1]] + 1;
}

void box(double *cells, int width) {
#pragma omp parallel for collapse(2)
  for (int j = 0; j < 10; ++j)
    for (int i = 0; i < width; ++i)
      cells[(j * width) + i] += 1;
}

} // namespace

int main() {
  std::vector<int> at(n);
  std::iota(at.begin(), at.end(), 0);
  std::vector<double> x(n), y(n);
  int wrong = 0;
  for (int round = 0; round < 200; ++round) {
    for (const int count : {100, n - 1}) {
      x.assign(n, 0);
      shift(y.data(), x.data(), count);
      shift(x.data() + 1, x.data(), count);
      wrong += x[count] != count ? 1 : 0;
    }
    x.assign(n, 0);
    gather(y.data(), x.data(), at.data());
    gather(x.data(), x.data(), at.data());
    wrong += x.back() != n - 1 ? 1 : 0;
    std::vector<double> longer(n + 1);
    gather(longer.data() + 1, longer.data(), at.data());
    wrong += longer[n - 1] != 2499 ? 1 : 0;
  }
  box(x.data(), wrong + 50);
  std::printf("%d wrong\n", wrong);
}
