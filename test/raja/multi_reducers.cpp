// Multi-reducers, and sequential RAJA loops inside a body.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 6
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;
template <class T> using Bins = RAJA::MultiReduceSum<RAJA::omp_multi_reduce, T>;
using namespace RAJA::statement;

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  const auto show = [](const auto &bins) {
    for (std::size_t bin = 0; bin < bins.size(); ++bin)
      std::printf("%.1f ", static_cast<double>(bins.get(bin)));
    std::puts("");
  };

  const RAJA::ReduceSum<RAJA::omp_reduce, double> sum(0);
  RAJA::forall<Parallel>(Range(0, N / 50), [=](int row) {
    RAJA::forall<RAJA::seq_exec>(Range(1, 50), [&](int k) {
      sum += x[(row * 50) + k] += x[(row * 50) + k - 1];
    });
  });
  RAJA::forall<Parallel>(Range(0, N / 50), [=](int row) {
    RAJA::kernel<RAJA::KernelPolicy<
        For<0, RAJA::seq_exec, For<1, RAJA::seq_exec, Lambda<0>>>>>(
        RAJA::make_tuple(Range(0, 5), Range(0, 10)),
        [=](int i, int j) { x[(row * 50) + (i * 10) + j] -= j; });
  });

  const Bins<long> counts(5, 1);
  const Bins<double> weights(3, 0);
  RAJA::forall<Parallel>(Range(3, N), [=](int i) {
    counts[static_cast<std::size_t>(x[i] + 9) % counts.size()] += 1;
    weights[i % 3] += x[i];
    sum += 1;
  });
  RAJA::forall<Parallel>(RAJA::TypedRangeStrideSegment<int>(N - 1, 0, -9),
                         [=](int i) { weights[i % 2] += x[i]; });
  RAJA::forall<Parallel>(Range(0, 1), [=](int /*i*/) { counts[4] += 7; });
  RAJA::kernel<RAJA::KernelPolicy<Collapse<RAJA::omp_parallel_collapse_exec,
                                           RAJA::ArgList<0, 1>, Lambda<0>>>>(
      RAJA::make_tuple(Range(0, 5), Range(0, 1000)),
      [=](int bin, int i) { counts[bin] += i * bin; });
  show(counts);
  show(weights);
  std::printf("%.1f\n", sum.get());
  print("x", values);
}
