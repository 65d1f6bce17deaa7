// RAJA's reducers give the same bits in every host variant, and a thread that
// traps gets RAJA's own loop.
// RUN: %{apollo} --apollo-offload=none -O2 %s %{raja} -o %t 2>&1 | count 0
// RUN: env APOLLO_VARIANT=seq OMP_NUM_THREADS=1 %t > %t.seq
// RUN: FileCheck %s < %t.seq
// DEFINE: %{same} = OMP_WAIT_POLICY=passive %t | diff %t.seq -
// RUN: env APOLLO_VARIANT=simd-avx512 %{same}
// RUN: env APOLLO_VARIANT=omp OMP_NUM_THREADS=3 %{same}
// RUN: env APOLLO_VARIANT=omp-avx2-dynamic-chunk7 OMP_NUM_THREADS=5 %{same}
// CHECK-COUNT-4: close: 1, first: 2
// CHECK: guarded root: 0 1
#include <RAJA/RAJA.hpp>

#include <cfenv>
#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;
namespace expt = RAJA::expt;
using RAJA::operators::plus;

static void sums(const double *x, int size) {
  const RAJA::ReduceSum<RAJA::omp_reduce, double> sum(1);
  const RAJA::ReduceSum<RAJA::omp_reduce, std::complex<double>> pairs(0);
  const RAJA::ReduceMin<RAJA::omp_reduce, float> zero(1);
  const RAJA::ReduceMinLoc<RAJA::omp_reduce, int> first(1, -1);
  RAJA::TypedIndexSet<Range> set;
  set.push_back(Range(0, size / 3));
  set.push_back(Range(size / 3, size));
  RAJA::forall<RAJA::ExecPolicy<RAJA::seq_segit, Parallel>>(set, [=](int i) {
    sum += x[i];
    first.minloc(i < 2 ? 1 : 0, size - i);
    pairs += {x[i] * x[i], 1 / x[i]};
    zero.min(x[i] > 7 ? 0.0F : -0.0F);
  });
  double parameter = 1;
  RAJA::forall<Parallel>(
      Range(0, size), expt::Reduce<plus>(&parameter),
      [=](int i, expt::ValOp<double, plus> &own) { own += x[i]; });

  const RAJA::MultiReduceSum<RAJA::omp_multi_reduce, double> bins(3, 0);
  const RAJA::ReduceSum<RAJA::omp_reduce, double> of_teams(0);
  RAJA::launch<RAJA::LaunchPolicy<RAJA::omp_launch_t>>(
      RAJA::LaunchParams(), [=](RAJA::LaunchContext context) {
        RAJA::loop<RAJA::LoopPolicy<RAJA::omp_for_exec>>(
            context, Range(0, size), [&](int i) {
              bins[i % 3] += x[i];
              of_teams += x[i];
            });
      });
  RAJA::forall<RAJA::ExecPolicy<RAJA::omp_parallel_for_segit, RAJA::simd_exec>>(
      set, [=](int i) { of_teams += x[i]; });
  std::printf("%a %a ", bins.get(1), of_teams.get());

  long double exact = 1;
  for (int i = 0; i < size; ++i)
    exact += x[i];
  std::printf("%a %a %a %a %a close: %d, first: %ld\n", sum.get(),
              pairs.get().real(), pairs.get().imag(), zero.get(), parameter,
              std::abs(sum.get() / exact - 1) < 1e-14 &&
                  std::abs(parameter / exact - 1) < 1e-14,
              size - first.getLoc());
}

int main() {
  std::vector<double> x(100003);
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = 7 + (6.9 * std::sin(i));
  for (const int size : {5, 1000, 20011, 100003})
    sums(x.data(), size);

  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = i % 2 == 0 ? -1 : 1;
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
  RAJA::forall<Parallel>(Range(0, 5000), [e = x.data()](int i) {
    e[i] = e[i] > 0 ? std::sqrt(e[i]) : 0;
  });
  std::printf("guarded root: %g %g\n", x[0], x[1]);
}
