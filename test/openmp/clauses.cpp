// Clauses that make variables private, and those that shape the team.
// RUN: %{openmp-case} %s
// EVERY-VARIANT
// LAUNCHES: 10
// RUN: %{list} | FileCheck %s --implicit-check-not='not tuned'
#include "Inputs/values.hpp"

#include <algorithm>

namespace {

struct Material {
  double density;
  double scratch;
};

void scalars(const std::vector<double> &x, std::vector<double> &y) {
  double t = 7;
  double scale = 2;
  double last = -1;
  int j = -1;
  const double *from = x.data();
  // CHECK: [[@LINE+2]]:1: omp parallel for in {{.*}}scalars: seq, simd, omp, offload
  // CHECK-NEXT: map(to: from): read from[i]
#pragma omp parallel for private(t, j) firstprivate(scale, from)
  for (int i = 0; i < n; ++i) {
    t = from[i];
    for (j = 0; j < 3; ++j)
      t += scale * j;
    y[i] += t;
  }
#pragma omp parallel for private(t) lastprivate(last) default(shared)
  for (int i = 0; i < n; ++i) {
    const bool is_large = x[i] > 50;
    if (is_large)
      t = x[i] * 2;
    last = y[i] + 1;
    if (is_large)
      y[i] = t;
  }
  Material material{3, 0};
#pragma omp parallel for firstprivate(material)
  for (int i = 0; i < n; ++i) {
    material.scratch = material.density * x[i];
    y[i] += material.scratch;
  }
  std::printf("%g %d %g %g\n", t, j, last, material.scratch);
}

void arrays(const std::vector<double> &x, std::vector<double> &y, int width) {
  double row[32];
  int counts[8];
#pragma omp parallel for private(row, counts)
  for (int i = 0; i < n - 32; ++i) {
    for (int &count : counts)
      count = 0;
    row[0] = x[i];
    for (int k = 1; k < width; ++k)
      row[k] = row[k - 1] + x[i + k];
    for (int k = 1; k < width; ++k)
      counts[static_cast<int>(row[k]) % 8] += 1;
    y[i] += counts[i % 8];
  }
  double table[40];
  std::copy_n(x.begin(), 40, table);
#pragma omp parallel for firstprivate(table)
  for (int i = 0; i < n; ++i)
    y[i] += table[i % 40];
}

/// A device has no place for these.
void scratch_space(const std::vector<double> &x, std::vector<double> &y,
                   int width) {
  std::vector<double> work(width);
  // CHECK: [[@LINE+2]]:1: omp parallel for in {{.*}}scratch_space: seq, simd, omp{{$}}
  // CHECK: it stores to scratch space that is each thread's own
#pragma omp parallel for firstprivate(work)
  for (int i = 0; i < n - width; ++i) {
    for (int k = 0; k < width; ++k)
      work[k] = x[i + k] * 2;
    for (int k = 0; k < width; ++k)
      y[i] += work[width - 1 - k] * k;
  }
#pragma omp parallel for firstprivate(work)
  for (int i = 0; i < n; ++i) {
    std::fill(work.begin(), work.end(), 1.0);
    work[i % width] += x[i];
    for (const double value : work)
      y[i] += value;
  }
  double large[100] = {};
#pragma omp parallel for firstprivate(large)
  for (int i = 0; i < n - 100; ++i) {
    for (int k = 0; k < 100; ++k)
      large[k] = x[i + k];
    y[i] += large[i % 100];
  }
  const auto weights = filled(9, 4);
#pragma omp parallel for firstprivate(weights)
  for (int i = 0; i < n; ++i)
    y[i] += weights[i % 9];
  print("work", work), print("large", large);
}

void teams(const std::vector<double> &x, std::vector<double> &y, int chunk) {
#pragma omp parallel for if (chunk > 1) num_threads(3)
  for (int i = 0; i < n; ++i)
    y[i] += x[i];
#pragma omp parallel for schedule(static, chunk)
  for (int i = n - 1; i >= 0; --i)
    y[i] += x[i];
#pragma omp parallel for schedule(static)
  for (int j = 1; j < n / chunk; ++j)
    for (int i = 0; i < chunk; ++i)
      y[(j * chunk) + i] += x[static_cast<int>(x[((j - 1) * chunk) + i])];
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    y[static_cast<int>(x[i])] += 1;
  }
#pragma omp parallel for if (chunk < 1)
  for (int i = 1; i < n; ++i)
    y[i] = y[i - 1] - y[i];
}

struct Mesh {
  double total = 1;
  double factor = 2;

  void add(const std::vector<double> &x) {
#pragma omp parallel for reduction(+ : total) firstprivate(factor)
    for (int i = 0; i < n; ++i)
      // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): blind to clauses
      total += factor * x[i];
  }
};

} // namespace

int main() {
  const auto x = filled(n, 1);
  auto y = filled(n, 2);
  scalars(x, y), print("scalars", y);
  arrays(x, y, 20), print("arrays", y);
  scratch_space(x, y, 12), print("scratch", y);
  teams(x, y, 16), print("teams", y);
  Mesh mesh;
  mesh.add(x);
  std::printf("%g\n", mesh.total);
}
