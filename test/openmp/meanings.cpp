// In the copy of a loop, each name means what it means under the directive.
// RUN: %{stock} -O1 %s -o %t.stock && %t.stock > %t.wanted
// RUN: %{openmp} --apollo-offload=none -O1 -fsanitize=alignment -fsanitize-trap=all %s -o %t
// RUN: env APOLLO_VARIANT=seq %t | diff - %t.wanted
// RUN: env APOLLO_VARIANT=omp %t | diff - %t.wanted
// RUN: %{list} | FileCheck %s --implicit-check-not='not tuned'
// CHECK: omp for in
#include "Inputs/values.hpp"

namespace {

template <class T> T *aligned(T *row) {
  return static_cast<T *>(__builtin_assume_aligned(row, 64));
}

void alignment(std::vector<double> &y) {
  alignas(64) double scratch[3];
  alignas(64) const double table[3] = {1, 2, 3};
  alignas(64) double sums[3] = {};
#pragma omp parallel for private(scratch) firstprivate(table)                  \
    reduction(+ : sums)
  for (int i = 0; i < n; ++i) {
    aligned(scratch)[0] = aligned(table)[i % 3];
    y[i] += scratch[0];
    aligned(sums)[i % 3] += 1;
  }
#pragma omp parallel
  {
    alignas(64) float own[3];
#pragma omp for
    for (int i = 0; i < n; ++i) {
      aligned(own)[0] = static_cast<float>(i);
      y[i] += own[0];
    }
  }
  print("sums", sums);
}

void hidden_length(double *bins, int count) {
#pragma omp parallel for reduction(+ : bins[ : count])
  for (int count = 0; count < n; ++count)
    bins[count % 4] += 1;
}

struct Grid {
  unsigned cells : 12;
};

template <class Any> int with_ghosts(const Grid &grid, const Any &other) {
  int count = 0;
#pragma omp parallel for reduction(+ : count)
  for (int i = -2; i < grid.cells; ++i)
    ++count;
#pragma omp parallel for reduction(+ : count)
  for (int i = -2; i < other.cells; ++i)
    ++count;
  return count;
}

/// The copies are made once, when the region begins.
void snapshot(std::vector<double> &y) {
  double old[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  double step = 2;
  double *const changed[] = {&old[3], &step};
#pragma omp parallel firstprivate(old, step)
  {
#pragma omp barrier
#pragma omp for
    for (double *const value : changed)
      *value = -1;
#pragma omp for
    for (int i = 0; i < n; ++i)
      y[i] += step * old[i % 8];
  }
}

/// No count of these fits their counter.
void irregular_counts(std::vector<double> &y, const std::vector<int> &none) {
  long sum = 0;
#pragma omp parallel reduction(+ : sum)
  {
#pragma omp for
    for (int i = 0; i < none.size() - 1; ++i)
      y[i] = 0;
#pragma omp for collapse(2)
    for (int j = 0; j < 3; ++j)
      for (int i = -2000000000; i < 2000000000; i += 100000000)
        sum += static_cast<long>(i) * j;
  }
  std::printf("%ld\n", sum);
}

int overload(double & /*changeable*/) { return 1; }
int overload(const double & /*constant*/) { return 2; }

void captured_constant(std::vector<double> &y, double value) {
  y[0] += overload(value);
  [=, &y] {
#pragma omp parallel for firstprivate(value)
    for (int i = 0; i < n; ++i)
      y[i] += overload(value);
  }();
}

} // namespace

int main() {
  auto y = filled(n, 2);
  alignment(y), print("alignment", y);
  hidden_length(y.data(), 4), print("length", y);
  std::printf("%d\n", with_ghosts(Grid{100}, Grid{50}));
  snapshot(y), print("snapshot", y);
  irregular_counts(y, {}), print("irregular", y);
  captured_constant(y, 1), print("constant", y);
}
