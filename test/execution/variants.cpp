// Every attribute of a variant takes effect, and each iteration runs once.
// RUN: %{apollo} -O2 %s -o %t
// DEFINE: %{run} = %{strict} OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
// DEFINE: %{expect} = FileCheck %s --implicit-check-not=warning

// RUN: %{run} APOLLO_VARIANT=simd-avx512 %t 2>&1 | %{expect} -DOWNERS=000000000000
// RUN: %{run} APOLLO_VARIANT=omp %t 2>&1 | %{expect} -DOWNERS=000011112222
// RUN: %{run} APOLLO_VARIANT=omp-seq %t 2>&1 | %{expect} -DOWNERS=000011112222
// RUN: %{run} APOLLO_VARIANT=OMP-threads2-avx2 %t 2>&1 | %{expect} -DOWNERS=000000111111
// RUN: %{run} APOLLO_VARIANT=omp-threads64 %t 2>&1 | %{expect} -DOWNERS=000011112222
// RUN: %{run} APOLLO_VARIANT=omp-chunk2 %t 2>&1 | %{expect} -DOWNERS=001122001122
// RUN: %{run} APOLLO_VARIANT=omp-dynamic %t 2>&1 | %{expect} -DOWNERS=
// RUN: %{run} APOLLO_VARIANT=omp-guided-chunk5 %t 2>&1 | %{expect} -DOWNERS=
// CHECK: 0 wrong, caught 300
// CHECK: owners [[OWNERS]]

// RUN: %{run} APOLLO_VARIANT=offload-teams2-threads1 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEVICE
// DEVICE: 0 wrong, caught 300
// DEVICE: teams 2
// DEVICE: strict-device: launches={{[1-9][0-9]}} to=
#include <apollo/apollo.hpp>

#include <omp.h>

#include <climits>
#include <cstdio>
#include <vector>
using namespace apollo;

#pragma omp declare target to(omp_get_num_teams, omp_get_thread_num)

template <class Index> int count_wrong(Index begin, int size) {
  std::vector<int> visits(20000);
  ReduceSum<long> total(0);
  forall<auto_exec>(begin, static_cast<Index>(begin + size), [&](Index i) {
    ++visits[i - begin];
    total += static_cast<long>(i - begin);
  });
  int wrong = total.get() != long{size} * (size - 1) / 2;
  for (int i = 0; i < 20000; ++i)
    wrong += visits[i] != (i < size);
  return wrong;
}

int main() {
  int wrong = 0;
  for (const int size : {1, 2, 7, 64, 19999})
    wrong += count_wrong(-5, size) + count_wrong(INT_MAX - 20000, size) +
             count_wrong(static_cast<unsigned long>(LONG_MAX) - 3, size);

  std::vector<int> marks(20000);
  const int list[] = {19000, 3, 17};
  IndexSet set;
  set.push_back(RangeStrideSegment(18000, 99, -100));
  set.push_back(ListSegment(list, 3));
  forall<auto_exec>(set, [&](long i) { ++marks[i]; });
  for (int i = 0; i < 20000; ++i)
    wrong += marks[i] != ((i % 100 == 0 && i > 0 && i <= 18000) || i == 19000 ||
                          i == 3 || i == 17);

  int caught = 0;
  try {
    forall<auto_exec>(0, 1000, [](int i) {
      if (i >= 300 && i % 100 == 0)
        throw int{i};
    });
  } catch (const int earliest) {
    caught = earliest;
  }
  std::printf("%d wrong, caught %d\nowners ", wrong, caught);

  std::vector<int> owners(12), teams(12);
  forall<auto_exec>(0, 12, [&](int i) {
    owners[i] = omp_get_thread_num();
    teams[i] = omp_get_num_teams();
  });
  for (const int owner : owners)
    std::printf("%d", owner);
  std::printf("\nteams %d\n", teams[0]);
  std::fflush(stdout);
}
