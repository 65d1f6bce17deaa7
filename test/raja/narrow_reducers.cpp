// Totals of one and two bytes, alone and after others.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 4
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Parallel = RAJA::omp_parallel_for_exec;
using Reduce = RAJA::omp_reduce;

int main() {
  const auto values = filled<int>(1237, 1);
  const int *x = values.data();
  const RAJA::TypedRangeSegment<int> all(0, 1237);

  const RAJA::ReduceMax<Reduce, short> most(0);
  RAJA::forall<Parallel>(all, [=](int i) { most.max(x[i] + i); });

  const RAJA::ReduceBitOr<Reduce, std::uint8_t> bits(0);
  RAJA::forall<Parallel>(all,
                         [=](int i) { bits |= i == 900 ? 0x40 : x[i] & 3; });

  const RAJA::ReduceMinLoc<Reduce, short, short> least(999, -1);
  const RAJA::ReduceSum<Reduce, std::uint8_t> count(0);
  const apollo::ReduceMax<bool> any(false);
  RAJA::forall<Parallel>(all, [=](int i) {
    least.minloc(x[i] - i / 1000, i);
    count += x[i] == 101;
    any.max(i == 1100);
  });

  short lowest = 50;
  RAJA::forall<Parallel>(
      all, RAJA::expt::Reduce<RAJA::operators::minimum>(&lowest),
      [=](int i, RAJA::expt::ValOp<short, RAJA::operators::minimum> &own) {
        own.min(x[i] - i);
      });
  std::printf("%d %x %d at %d %d %d %d\n", most.get(), bits.get(),
              static_cast<short>(least), least.getLoc(), count.get(), any.get(),
              lowest);
}
