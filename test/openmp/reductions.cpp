// Every built-in operator, in the ways that programs write it, and arrays.
// RUN: %{openmp-case} %s
// EVERY-VARIANT
// LAUNCHES: 7
// RUN: %{list} | FileCheck %s --implicit-check-not='not tuned'
// RUN: %{list} -ftrapping-math | FileCheck %s --implicit-check-not='not tuned'
// CHECK: reduction: sum
// RUN: %{openmp} -O2 %s -o %t && env APOLLO_CHECK=results %t
#include "Inputs/values.hpp"

#include <algorithm>
#include <cmath>

namespace {

template <class T> void arithmetic(const std::vector<T> &x) {
  T sum = 3;
  T difference = 5;
  T product = 2;
  T least = 90;
  T most = 0;
#pragma omp parallel for reduction(+ : sum, difference) reduction(* : product) \
    reduction(min : least) reduction(max : most)
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < i % 3; ++k)
      sum += x[i] * k;
    difference = difference - x[i];
    if (i % 1000 == 0)
      product *= 2;
    least = std::min(least, x[i]);
    if (i % 2 == 0 && x[i] > most)
      most = x[i];
  }
  print("arithmetic", std::vector<T>{sum, difference, product, least, most});
}

void bits_and_truths(const std::vector<int> &x) {
  unsigned all = ~0U;
  unsigned char any = 0;
  long parity = 1;
  bool are_positive = true;
  int has_large = 0;
  int error = 0;
  short count = 0;
#pragma omp parallel for reduction(& : all) reduction(| : any, error)          \
    reduction(^ : parity) reduction(&& : are_positive)                         \
    reduction(|| : has_large) reduction(+ : count)
  for (int i = 0; i < n; ++i) {
    all &= x[i] | 64;
    any |= x[i];
    parity ^= x[i];
    are_positive = are_positive && x[i] > 0 && x[n - 1 - i] < 200;
    has_large = has_large || x[i] > 100;
    if (x[i] == 7)
      error = 2;
    if (x[i] < 9)
      ++count;
  }
  std::printf("%u %d %ld %d %d %d %d\n", all, any, parity, are_positive,
              has_large, error, count);
}

void norms(const std::vector<double> &x) {
  double largest = 0;
  float smallest = 1e9;
  double growth = 1;
#pragma omp parallel for collapse(2) reduction(max : largest)                  \
    reduction(min : smallest) reduction(* : growth)
  for (int j = 0; j < 50; ++j)
    for (int i = 0; i < 100; ++i) {
      const double value = x[(j * 100) + i];
      largest = largest > std::fabs(value) ? largest : std::fabs(value);
      largest = std::max({largest, value - 1, 2 * value});
      smallest = std::fmin(smallest, static_cast<float>(value));
      growth *= 1 + (1e-7 * value);
    }
  double step = 1e9;
  bool is_calm = true;
#pragma omp parallel for reduction(min : step) reduction(& : is_calm)
  for (int i = 1; i < n; ++i) {
    if (x[i] > 3 && x[i - 1] / x[i] < step)
      step = x[i - 1] / x[i];
    if (x[i] / 128 < step && x[i - 1] > 2)
      step = x[i] / 128;
    is_calm &= x[i] < 100;
  }
  std::printf("%g %g %.9g %g %d\n", largest, smallest, growth, step, is_calm);
}

void arrays(const std::vector<int> &x) {
  int bins[16] = {1};
#pragma omp parallel for reduction(+ : bins)
  for (int i = 0; i < n; ++i)
    ++bins[x[i] % 16];
  std::vector<double> storage(12, 1);
  double *moments = storage.data();
  long total = 0;
#pragma omp parallel for reduction(+ : moments[2 : 8], total)
  for (int i = 0; i < n; ++i) {
    moments[2 + (i % 8)] += x[i];
    moments[2] += 1;
    total += x[i];
  }
  double peaks[2][3] = {};
#pragma omp parallel for collapse(2) reduction(max : peaks)
  for (int j = 0; j < 1000; ++j)
    for (int i = 0; i < 3; ++i)
      peaks[j % 2][i] = std::max(peaks[j % 2][i], 1.0 * x[j + i] * i);
  print("bins", bins), print("moments", storage), print("peaks", peaks[1]);
  std::printf("%ld\n", total);
}

} // namespace

int main() {
  arithmetic(filled<double>(n, 1));
  arithmetic(filled<int>(n, 3));
  bits_and_truths(filled<int>(n, 5));
  norms(filled(n, 6));
  arrays(filled<int>(n, 7));
}
