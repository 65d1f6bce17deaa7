// A plugin sees every loop, so with one, a loop that has others in it is left to
// RAJA.
// RUN: %{apollo} %s -o %t %{raja}
// RUN: %{strict} APOLLO_VARIANT=offload OMP_NUM_THREADS=3 %t 2>&1 | FileCheck %s
// CHECK-DAG: 104 launches, 3 in x
// CHECK-DAG: strict-device: launches=3
#include <RAJA/RAJA.hpp>

#include <atomic>
#include <cstdio>
#include <vector>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;

static std::atomic<int> launches;

struct Counter : RAJA::util::PluginStrategy {
  void preLaunch(const RAJA::util::PluginContext & /*loop*/) override {
    ++launches;
  }
};

int main() {
  std::vector<int> values(1000);
  int *x = values.data();
  const auto step = [=] {
    RAJA::forall<Parallel>(Range(0, 100), [=](int row) {
      RAJA::forall<RAJA::seq_exec>(Range(0, 10),
                                   [=](int k) { x[(row * 10) + k] += 1; });
    });
    RAJA::region<RAJA::omp_parallel_region>([=] {
      RAJA::forall<RAJA::omp_for_exec>(Range(0, 500),
                                       [=](int i) { x[i] += 1; });
    });
  };
  step();
  RAJA::forall<Parallel>(Range(0, 1000), [=](int i) { x[i] += 1; });
  static const RAJA::util::PluginRegistry::add<Counter> added("counter", "");
  step();
  std::printf("%d launches, %d in x\n", launches.load(), x[999]);
}
