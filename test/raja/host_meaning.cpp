// Loops that are right on RAJA's threads, and would be wrong on a device or in
// vector lanes, keep their meaning in every variant.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 0
#include "case.hpp"

#include <RAJA/RAJA.hpp>

#include <omp.h>

#include <atomic>
#include <numeric>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;

struct WithScratch {
  double *x;
  double last[2];
  void operator()(int i) {
    last[i % 2] = x[i];
    x[i] = last[i % 2] * 2;
  }
};

/// Each copy counts in a slice of its own.
struct Tally {
  static constexpr int bins = 4, most_copies = 4096;
  Tally(int *counts, std::atomic<int> *copies)
      : counts(counts), copies(copies) {}
  Tally(const Tally &other)
      : counts(other.counts), copies(other.copies), slice(++*copies) {}
  void operator()(int i) const { ++counts[slice * bins + i / 16 % bins]; }

  int *counts;
  std::atomic<int> *copies;
  int slice = 0;
};

static void count_in_slices() {
  std::vector<int> counts(Tally::bins * Tally::most_copies);
  std::atomic<int> copies{0};
  RAJA::forall<Parallel>(Range(0, 4 * N), Tally(counts.data(), &copies));
  std::printf("%d\n", std::accumulate(counts.begin(), counts.end(), 0));
}

/// Both passes must give a thread the same iterations.
static void compact(const double *x) {
  std::vector<int> kept(N), ends(omp_get_max_threads() + 1);
  int *out = kept.data(), *next = ends.data();
  RAJA::forall<Parallel>(Range(0, N), [=](int i) {
    next[omp_get_thread_num() + 1] += x[i] > 50 ? 1 : 0;
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  RAJA::forall<Parallel>(Range(0, N), [=](int i) {
    if (x[i] > 50)
      out[next[omp_get_thread_num()]++] = i;
  });
  print("compacted", kept);
}

/// The inner loop has one thread, because it is nested.
static void sum_rows(double *x) {
  RAJA::forall<Parallel>(Range(0, 4), [=](int row) {
    double sum = 0;
    RAJA::forall<Parallel>(Range(4, N), [&](int i) { sum += x[i] + row; });
    x[row] = sum;
  });
}

int main() {
  auto values = filled(N, 1);
  double *x = values.data();

  RAJA::forall<Parallel>(Range(0, N), WithScratch{x, {}});
  const std::vector<double> empty(4096);
  RAJA::forall<Parallel>(Range(0, N), [x, scratch = empty](int i) mutable {
    scratch[i / 8 % 2] = x[i];
    x[i] = 0;
    x[i] = scratch[(i & 8) >> 3] + 1;
  });
  count_in_slices();
  compact(x);
  sum_rows(x);
  print("private", values);

  const RAJA::ReduceSum<RAJA::omp_reduce, long> digits(0);
  RAJA::forall<Parallel>(Range(0, N), [=](int i) {
    char text[32];
    digits += std::snprintf(text, sizeof(text), "%d", i);
    RAJA::forall<RAJA::seq_exec>(Range(0, 2), [=](int) { digits += 1; });
  });
  std::printf("%ld\n", digits.get());

  // The loop prepares the host's copy, as it would without Apollo.
#pragma omp target enter data map(alloc : x[0 : N])
  RAJA::forall<Parallel>(Range(0, N), [=](int i) { x[i] += i; });
#pragma omp target update to(x[0 : N])
#pragma omp target exit data map(from : x[0 : N])
  print("mapped", values);
}
