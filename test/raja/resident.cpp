// Each loop that is left as written comes between two that run on the device.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 16
#include "case.hpp"

#include <RAJA/RAJA.hpp>

#include <omp.h>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::RangeSegment;
using RAJA::statement::For;

int main() {
  auto values = filled(N, 1);
  std::vector<int> indices(5000);
  double *x = values.data();
  int *list = indices.data();
  const Resident kept(x, N), kept_list(list, indices.size());
  const auto step = [=] {
    RAJA::forall<Parallel>(Range(0, N), [=](long i) { x[i] += i % 5; });
  };
  const auto show = [&](const char *name) {
    step();
    kept.to_host();
    print(name, values);
    step();
  };
  const auto negate = [=](long i) { x[i] = 1 - x[i]; };

  step();
  RAJA::forall<RAJA::seq_exec>(Range(1, N), [=](long i) { x[i] -= x[i - 1]; });
  step();
  RAJA::forall(RAJA::simd_exec(), Range(0, N), negate);
  step();
#pragma omp parallel
  RAJA::forall<RAJA::omp_for_exec>(Range(0, N), negate);
  step();
  RAJA::TypedIndexSet<Range> set;
  set.push_back(Range(0, 5000));
  set.push_back(Range(8000, N));
  RAJA::forall<RAJA::ExecPolicy<RAJA::omp_parallel_for_segit, RAJA::seq_exec>>(
      set, negate);
  step();
  const RAJA::ReduceSum<RAJA::omp_reduce_ordered, double> ordered(0);
  RAJA::forall<Parallel>(Range(0, N), [=](long i) { ordered += x[i]; });
  std::printf("%.1f\n", ordered.get());
  show("foralls");

  RAJA::kernel<RAJA::KernelPolicy<
      For<1, Parallel, For<0, RAJA::seq_exec, RAJA::statement::Lambda<0>>>>>(
      RAJA::make_tuple(Range(0, 200), Range(0, 100)),
      [=](long column, long row) { x[row * 200 + column] += row; });
  step();
  RAJA::launch<RAJA::LaunchPolicy<RAJA::seq_launch_t>>(
      RAJA::LaunchParams(), [=](RAJA::LaunchContext context) {
        x[0] = x[N - 1];
        step();
        RAJA::loop<RAJA::LoopPolicy<RAJA::seq_exec>>(context, Range(0, N),
                                                     negate);
      });
  step();
  RAJA::sort<RAJA::seq_exec>(RAJA::make_span(x, N));
  step();
  RAJA::inclusive_scan_inplace<RAJA::seq_exec>(RAJA::make_span(x, N));
  show("others");

  step();
  RAJA::region<RAJA::omp_parallel_region>([=] {
    const double first = omp_get_thread_num() < 0 ? 0 : x[4];
    RAJA::forall<RAJA::omp_for_exec>(Range(5, N),
                                     [=](long i) { x[i] += first; });
  });
  show("region");

  // The list and the reduction's target are newer on the device.
  const RAJA::TypedListSegment<int> chosen(
      list, 5000, RAJA::resources::Host::get_default(), RAJA::Unowned);
  for (const int first : {10, 14000}) {
    RAJA::forall<Parallel>(Range(0, 5000),
                           [=](long k) { list[k] = first + k; });
    RAJA::forall<Parallel>(
        chosen, RAJA::expt::Reduce<RAJA::operators::plus>(x),
        [=](int i, RAJA::expt::ValOp<double, RAJA::operators::plus> &sum) {
          sum += x[i]--;
        });
  }
  show("lists");
}
