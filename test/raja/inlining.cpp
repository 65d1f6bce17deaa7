// As in a stock build, a loop as written has its large body or helper inlined,
// although the variants call that too. Or APOLLO_MODE=off would flatter them.
// RUN: %{apollo} --apollo-openmp --apollo-offload=none -O2 -c %s %{raja-headers} -o %t.o
// RUN: llvm-nm -C %t.o | FileCheck %s --implicit-check-not='>::operator()(int) const{{$}}'
// CHECK: T advance(
#include <RAJA/RAJA.hpp>

#include <cstddef>
#include <utility>

namespace {

template <int Use> struct Large {
  void operator()(int i) const { sweep(i, std::make_index_sequence<100>()); }

  template <std::size_t... Steps>
  [[gnu::always_inline]] void
  sweep(int i, std::index_sequence<Steps...> /*all*/) const {
    ((y[i] = (y[i] * x[Steps]) + Use), ...);
  }

  const double *x;
  double *y;
};

} // namespace

using Range = RAJA::TypedRangeSegment<int>;

void advance(const double *x, double *y, const Range &all,
             const RAJA::TypedIndexSet<Range> &set) {
  RAJA::forall<RAJA::omp_parallel_for_exec>(all, Large<1>{x, y});
  RAJA::forall<RAJA::ExecPolicy<RAJA::omp_parallel_for_segit, RAJA::seq_exec>>(
      set, Large<2>{x, y});
  RAJA::launch<RAJA::LaunchPolicy<RAJA::omp_launch_t>>(
      RAJA::LaunchParams(), [=](RAJA::LaunchContext context) {
        RAJA::loop<RAJA::LoopPolicy<RAJA::omp_for_exec>>(context, all,
                                                         Large<3>{x, y});
      });
  RAJA::forall<RAJA::omp_parallel_for_exec>(all,
                                            [=](int i) { Large<4>{x, y}(i); });
#pragma omp parallel for
  for (int i = 0; i < 1000; ++i)
    Large<5>{x, y}(i);
}
