// Every canonical form of loop, and collapsed nests.
// RUN: %{openmp-case} %s
// EVERY-VARIANT
// LAUNCHES: 16
#include "Inputs/values.hpp"

#include <cstdint>

namespace {

void count(std::vector<double> &x, int step, unsigned size) {
#pragma omp parallel for
  for (int i = 3; n - 2 >= i; i = step + i)
    x[i] += i;
#pragma omp parallel for
  for (unsigned u = size; u > 0; u -= 2)
    x[u - 1] += u;
#pragma omp parallel for
  for (std::int64_t i = n - 1; i != -1; --i)
    x[i] *= 2;
#pragma omp parallel for
  for (unsigned char c = 5; c <= 254; ++c)
    x[c] += c;
#pragma omp parallel for
  for (int i = -7; i < 1e3; i += 3)
    x[i + 7] -= i;
#pragma omp parallel for
  for (int i = 0; i < -step; ++i)
    x[i] = 0;
  print("counted", x);
}

void iterate(std::vector<double> &x) {
  double *const end = x.data() + n;
#pragma omp parallel for
  for (double *p = x.data(); p < end; p += 2)
    *p += 1;
#pragma omp parallel for
  for (auto at = x.begin() + 5; at != x.end(); ++at)
    *at += 2;
#pragma omp parallel for
  for (double &value : x) {
    if (value > 100)
      continue;
    value *= 3;
  }
  int few[300] = {};
#pragma omp parallel for
  for (int &value : few)
    value += 4;
  print("iterated", x), print("few", few);
}

void keep_counters(std::vector<double> &x) {
  int i = -1;
  int j = -1;
#pragma omp parallel for
  for (i = 0; i < n; ++i)
    x[i] += 1;
  std::printf("private %d\n", i);
#pragma omp parallel for simd
  for (i = 1; i < n; i += 7)
    x[i] += 1;
  std::printf("simd %d\n", i);
#pragma omp parallel for collapse(2) lastprivate(i, j)
  for (i = 49; i >= 0; --i)
    for (j = 0; j <= 99; j += 2)
      x[(i * 100) + j] += i - j;
  std::printf("last %d %d\n", i, j);
}

void collapse(std::vector<double> &x, int width) {
#pragma omp parallel for collapse(3)
  for (int k = 1; k < 10; ++k) {
    for (int j = 2; j < 20; ++j)
      for (int i = 3; i < width; ++i)
        x[(((k * 20) + j) * width) + i] += (k * j) - i;
  }
#pragma omp parallel for collapse(2)
  for (std::size_t j = 0; j < 50; ++j)
    for (int i = 0; i < width; ++i)
      x[(j * width) + i] += i;
  int i = 0;
#pragma omp parallel for collapse(2)
  for (int j = 0; j < 60; ++j)
    for (i = 0; i < j; ++i)
      x[(j * 60) + i] += j;
#pragma omp parallel for collapse(4)
  for (int l = 0; l < 5; ++l)
    for (int k = 0; k < 6; ++k)
      for (int j = 0; j < 7; ++j)
        for (i = 0; i < 8; ++i)
          x[(((((l * 6) + k) * 7) + j) * 8) + i] += l - i;
  print("collapsed", x);
}

} // namespace

int main() {
  auto x = filled(n, 1);
  count(x, 3, n);
  iterate(x);
  keep_counters(x);
  collapse(x, 25);
}
