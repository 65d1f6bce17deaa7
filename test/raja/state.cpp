// A body with state keeps RAJA's threads, and so one copy for each.
// RUN: %{apollo} --apollo-offload=none %s %{raja} -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// REMARK: not tuned: a thread's copy of the body may carry something
// RUN: env OMP_NUM_THREADS=2 APOLLO_VARIANT=seq %t | FileCheck %s
// CHECK: 2 fresh starts, 1 count
#include <RAJA/RAJA.hpp>

#include <algorithm>
#include <cstdio>
#include <vector>

RAJA_INDEX_VALUE_T(Cell, int, "Cell");

int main() {
  int count = 0;
  // The wrapper of a strong index is not needed for a loop that RAJA runs.
  RAJA::forall<RAJA::omp_parallel_for_exec>(RAJA::TypedRangeSegment<Cell>(0, 1),
                                            [&](Cell) { ++count; });

  std::vector<int> ranks(1000);
  RAJA::forall<RAJA::omp_parallel_for_exec>(
      RAJA::RangeSegment(0, 1000),
      [out = ranks.data(), seen = 0](long i) mutable { out[i] = seen++; });
  std::printf("%td fresh starts, %d count\n",
              std::count(ranks.begin(), ranks.end(), 0), count);
}
