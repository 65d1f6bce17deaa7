// Where only the running kernel knows its subscripts, the launch stays on the
// host and says why, unless the whole of the array is known.
// RUN: %{apollo} -O2 %s -o %t && %{strict} %t 2>&1 | FileCheck %s --implicit-check-not=warning
#include <apollo/apollo.hpp>

#include <cstdio>
#include <numeric>
#include <vector>
using namespace apollo;

int main() {
  constexpr int size = 20000;
  std::vector<int> kept(size), table(size, 1), cells(size, -99999999);
  int *out = kept.data(), count = 0;
  // CHECK: warning: {{.*}}:[[@LINE+1]]:{{.*}} cannot be found: it depends on the result of an atomic operation; make the array Resident
  const auto compact = [&](int i) { out[atomic_add(&count, 1)] = i; };
  forall<gpu_parallel_exec>(0, 100, compact);
  {
    const Resident keep(out, size);
    forall<gpu_parallel_exec>(0, 100, compact);
  }

  // The inspector cannot know that these two are one array.
  int *stored = cells.data(), *loaded = cells.data(), *value = table.data();
  // CHECK: warning: {{.*}}:[[@LINE+1]]:{{.*}} cannot be found: it depends on data that the loop changes
  forall<gpu_parallel_exec>(0, size, [=](int i) {
    stored[i] = 5;
    stored[i] += value[value[loaded[i]]];
  });
  // CHECK-DAG: results 9900 6
  // CHECK-DAG: strict-device: launches=1 to=
  std::printf("results %d %d\n", std::accumulate(kept.begin(), kept.end(), 0),
              cells[9]);
}
