// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 9
// MAX-FROM: 8192
#include "case.hpp"

#include <RAJA/RAJA.hpp>

#include <complex>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;
using Sum = RAJA::ReduceSum<RAJA::omp_reduce, double>;
namespace expt = RAJA::expt;
namespace op = RAJA::operators;

static void add_to(const Sum &sum, double term) { sum += term; }

static void captured(const double *x) {
  const Sum sum(5);
  const RAJA::ReduceMin<RAJA::omp_reduce, float> least(1e9F);
  const RAJA::ReduceMax<RAJA::omp_reduce, int> most(-1);
  const RAJA::ReduceBitOr<RAJA::omp_reduce, unsigned> any(1U << 30U);
  const RAJA::ReduceBitAnd<RAJA::omp_reduce, short> all(0x7FFF);
  // Every value occurs many times, and the first place must win.
  const RAJA::ReduceMinLoc<RAJA::omp_reduce, double> lowest(1e9, -1);
  const RAJA::ReduceMaxLoc<RAJA::omp_reduce, int, int> unbeaten(101, N + 7);
  const auto body = [=](int i) {
    add_to(sum, x[i]);
    least.min(static_cast<float>(x[i] - i % 7));
    most.max(i % 1234);
    any |= static_cast<unsigned>(i) & 0x515U;
    all &= static_cast<short>(i | 0x70);
    lowest.minloc(x[i], i);
    unbeaten.maxloc(static_cast<int>(x[i]), i);
  };
  for (int pass = 0; pass < 2; ++pass) {
    RAJA::forall<Parallel>(Range(pass * 300, N), body);
    std::printf("%.1f %.1f %d %x %x %.1f at %ld %d at %d\n", sum.get(),
                least.get(), most.get(), any.get(), all.get(),
                static_cast<double>(lowest), lowest.getLoc(),
                static_cast<int>(unbeaten), unbeaten.getLoc());
  }
}

static void in_an_array(const double *x) {
  const Sum bins[3] = {Sum(0), Sum(1), Sum(2)};
  const RAJA::ReduceSum<RAJA::omp_reduce, std::complex<double>> pairs(
      std::complex<double>(1, 2));
  const apollo::ReduceSum<long> count(0);
  RAJA::TypedIndexSet<Range> set;
  set.push_back(Range(0, 7000));
  set.push_back(Range(9000, N));
  RAJA::forall<RAJA::ExecPolicy<RAJA::seq_segit, Parallel>>(set, [=](int i) {
    bins[i % 3] += x[i];
    pairs += {x[i], 1};
    count += 1;
  });
  std::printf("%.1f %.1f %.1f (%.1f, %.1f) %ld\n", bins[0].get(), bins[1].get(),
              bins[2].get(), pairs.get().real(), pairs.get().imag(),
              count.get());
}

static void as_parameters(const double *x) {
  double sum = 5, highest = 0;
  int least = 50;
  RAJA::Index_type place = -1;
  const Sum beside(0);
  for (const int end : {N, 0, 9000, 3, 15000, 4000}) {
    RAJA::forall<Parallel>(
        Range(0, end), expt::Reduce<op::plus>(&sum), RAJA::Name("survey"),
        expt::Reduce<op::minimum>(&least),
        expt::ReduceLoc<op::maximum>(&highest, &place),
        [=](int i, expt::ValOp<double, op::plus> &own_sum,
            expt::ValOp<int, op::minimum> &own_least,
            expt::ValLocOp<double, RAJA::Index_type, op::maximum> &own_most) {
          own_sum += x[i];
          if (i % 2 == 0)
            own_sum += 1;
          own_least.min(static_cast<int>(x[i]) - i % 5);
          own_most.maxloc(x[i], i);
          beside += 2;
        });
    std::printf("%.1f %d %.1f at %ld %.1f\n", sum, least, highest, place,
                beside.get());
  }
}

int main() {
  const auto values = filled(N, 1);
  captured(values.data());
  in_an_array(values.data());
  as_parameters(values.data());
}
