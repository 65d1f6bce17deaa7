// RAJA::region, and threads over an index set's segments.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 10
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Range = RAJA::TypedRangeSegment<int>;
using Strided = RAJA::TypedRangeStrideSegment<int>;
using List = RAJA::TypedListSegment<int>;
using NoWait = RAJA::omp_for_nowait_static_exec<>;
using namespace RAJA::statement;

int main() {
  auto xs = filled(N, 1);
  auto ys = filled(N, 2);
  double *x = xs.data();
  double *y = ys.data();

  const RAJA::ReduceSum<RAJA::omp_reduce, double> sum(0);
  RAJA::region<RAJA::omp_parallel_region>([=] {
    for (int pass = 0; pass < 2; ++pass) {
      RAJA::forall<RAJA::omp_for_exec>(Range(1, N),
                                       [=](int i) { y[i] += x[i - 1]; });
      // The same thread gets the same iterations of these two.
      RAJA::forall<NoWait>(Range(0, N), [=](int i) { x[i] = y[i] + pass; });
      RAJA::forall<NoWait>(Range(0, N), [=](int i) { sum += x[i]; });
#pragma omp barrier
    }
  });
  std::printf("%.1f\n", sum.get());

  RAJA::region<RAJA::omp_parallel_region>([&] {
    const int columns = 100;
    RAJA::kernel_param<
        RAJA::KernelPolicy<For<0, NoWait, Lambda<0, RAJA::Params<0>>,
                               For<1, RAJA::seq_exec, Lambda<1>>,
                               Lambda<2, RAJA::Segs<0>, RAJA::Params<0>>>>>(
        RAJA::make_tuple(Range(0, N / columns), Range(0, columns)),
        RAJA::make_tuple(0.0), [](double &dot) { dot = 0; },
        [&](int i, int j, double &dot) { dot += x[(i * columns) + j]; },
        [&](int i, double dot) { y[i] = dot; });
  });

  std::vector<int> indices{19000, 19500, 19001, 19999};
  RAJA::TypedIndexSet<Range, Strided, List> set;
  for (int first = 1; first < 10000; first += 50)
    set.push_back(Range(first, first + 40));
  set.push_back(Range(7, 7));
  set.push_back(Strided(15000, 12000, -7));
  set.push_back(List(indices.data(), 4, RAJA::resources::Host::get_default()));
  // Each segment runs in order.
  RAJA::forall<RAJA::ExecPolicy<RAJA::omp_parallel_for_segit, RAJA::seq_exec>>(
      set, [=](int i) { x[i] += x[i - 1]; });
  RAJA::forall<RAJA::ExecPolicy<RAJA::omp_parallel_for_segit, RAJA::simd_exec>>(
      set, [=](int i) { y[i] -= x[i]; });
  const RAJA::ReduceMax<RAJA::omp_reduce, double> most(0);
  RAJA::forall<RAJA::ExecPolicy<RAJA::omp_parallel_for_segit,
                                RAJA::omp_parallel_for_exec>>(
      set, [=](int i) { most.max(x[i]); });
  std::printf("%.1f\n", most.get());
  print("x", xs);
  print("y", ys);
}
